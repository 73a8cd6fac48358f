import com.aparapi.Range;

/** Java as one would write it anyway: records, an enum, a mutable generator, null and recursion. */
public class PathTracer extends Workload {
    static final int DEPTH = 5;

    record Vec3(double x, double y, double z) {
        static final Vec3 ZERO = new Vec3(0, 0, 0), ONE = new Vec3(1, 1, 1);
        Vec3 plus(Vec3 o) { return new Vec3(x + o.x, y + o.y, z + o.z); }
        Vec3 minus(Vec3 o) { return new Vec3(x - o.x, y - o.y, z - o.z); }
        Vec3 times(Vec3 o) { return new Vec3(x * o.x, y * o.y, z * o.z); }
        Vec3 times(double s) { return new Vec3(x * s, y * s, z * s); }
        double dot(Vec3 o) { return x * o.x + y * o.y + z * o.z; }
        Vec3 unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vec3 origin, Vec3 dir) {
        Vec3 at(double t) { return origin.plus(dir.times(t)); }
    }

    enum Material { DIFFUSE, MIRROR, LIGHT }

    record Sphere(Vec3 center, double radius, Vec3 color, Material material) {
        double intersect(Ray ray) {
            var oc = ray.origin().minus(center);
            double b = oc.dot(ray.dir()), disc = b * b - oc.dot(oc) + radius * radius;
            if (disc < 0) return Double.POSITIVE_INFINITY;
            double t = -b - Math.sqrt(disc);
            return t > 1e-4 ? t : Double.POSITIVE_INFINITY;
        }
    }

    record Hit(Sphere sphere, double t) {}

    static final class Rng {
        private long state;
        Rng(long seed) { state = seed; }
        double nextDouble() {
            long z = state += 0x9E3779B97F4A7C15L;
            z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
            z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
            return ((z ^ (z >>> 31)) >>> 11) * 0x1.0p-53;
        }
        Vec3 onSphere() {
            double z = 2 * nextDouble() - 1, phi = 2 * Math.PI * nextDouble(), r = Math.sqrt(1 - z * z);
            return new Vec3(r * Math.cos(phi), r * Math.sin(phi), z);
        }
    }

    static final Vec3 SKY = new Vec3(0.25, 0.35, 0.5);

    static Hit nearest(Sphere[] scene, Ray ray) {
        Hit best = null;
        for (Sphere s : scene) {
            double t = s.intersect(ray);
            if (Double.isFinite(t) && (best == null || t < best.t())) best = new Hit(s, t);
        }
        return best;
    }

    static Vec3 radiance(Sphere[] scene, Ray ray, Rng rng, int depth) {
        if (depth == 0) return Vec3.ZERO;
        Hit hit = nearest(scene, ray);
        if (hit == null) return SKY;
        Sphere s = hit.sphere();
        Vec3 p = ray.at(hit.t()), n = p.minus(s.center()).unit();
        return s.color().times(switch (s.material()) {
            case LIGHT -> Vec3.ONE;
            case MIRROR -> radiance(scene, new Ray(p, ray.dir().minus(n.times(2 * n.dot(ray.dir())))), rng, depth - 1);
            case DIFFUSE -> radiance(scene, new Ray(p, n.plus(rng.onSphere()).unit()), rng, depth - 1);
        });
    }

    final Sphere[] scene = {
        new Sphere(new Vec3(0, -100.5, -3), 100, new Vec3(0.7, 0.7, 0.7), Material.DIFFUSE),
        new Sphere(new Vec3(-0.6, 0, -3), 0.5, new Vec3(0.8, 0.2, 0.2), Material.DIFFUSE),
        new Sphere(new Vec3(0.6, 0, -3), 0.5, new Vec3(0.9, 0.9, 0.9), Material.MIRROR),
        new Sphere(new Vec3(0, 2.6, -2.5), 1, new Vec3(5, 4.5, 4), Material.LIGHT),
    };
    final int side;
    final int[] channels;
    int samples = 16;

    PathTracer(int scale) {
        side = side(256, scale);
        channels = new int[3 * side * side];
    }

    void pixel(int x, int y) {
        var rng = new Rng(y * side + x);
        var sum = Vec3.ZERO;
        for (int i = 0; i < samples; i++) {
            var dir = new Vec3((x + rng.nextDouble()) / side - 0.5, 0.5 - (y + rng.nextDouble()) / side, -1);
            sum = sum.plus(radiance(scene, new Ray(Vec3.ZERO, dir.unit()), rng, DEPTH));
        }
        store(x, y, sum.x(), sum.y(), sum.z());
    }

    void store(int x, int y, double red, double green, double blue) {
        int at = 3 * (y * side + x);
        channels[at] = level(red);
        channels[at + 1] = level(green);
        channels[at + 2] = level(blue);
    }

    int level(double sum) { return (int) Math.round(255 * Math.pow(Math.min(sum / samples, 1), 1 / 2.2)); }

    @Override public void run() { pixel(getGlobalId(0), getGlobalId(1)); }
    @Override void plain(int id, int pass) { pixel(id % side, id / side); }
    @Override Range range() { return Range.create2D(side, side); }
    @Override int items() { return side * side; }
    @Override Object output() { return channels; }

    /** One level in 255, since sin, cos and pow may differ in the last bit. */
    @Override double tolerance() { return 0.004; }
}
