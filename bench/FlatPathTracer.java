/** The path tracer flattened by hand into arrays, scalars and a loop. Its reference is the one with records. */
public class FlatPathTracer extends PathTracer {
    static final int STRIDE = 7, MIRROR = 1, LIGHT = 2;
    static final long GAMMA = 0x9E3779B97F4A7C15L;

    /** For each sphere: the centre, the radius and the colour. */
    final double[] spheres = new double[STRIDE * scene.length];
    final int[] materials = new int[scene.length];
    final double skyRed = SKY.x(), skyGreen = SKY.y(), skyBlue = SKY.z();

    FlatPathTracer(int scale) {
        super(scale);
        for (int i = 0; i < scene.length; i++) {
            Vec3 center = scene[i].center(), color = scene[i].color();
            double[] values = {center.x(), center.y(), center.z(), scene[i].radius(), color.x(), color.y(), color.z()};
            System.arraycopy(values, 0, spheres, STRIDE * i, STRIDE);
            materials[i] = scene[i].material().ordinal();
        }
    }

    static double uniform(long state) {
        long z = (state ^ (state >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return ((z ^ (z >>> 31)) >>> 11) * 0x1.0p-53;
    }

    static double inverseLength(double x, double y, double z) { return 1 / Math.sqrt(x * x + y * y + z * z); }

    @Override public void run() {
        int x = getGlobalId(0), y = getGlobalId(1);
        long state = y * side + x;
        double sumRed = 0, sumGreen = 0, sumBlue = 0;
        for (int sample = 0; sample < samples; sample++) {
            double dx = (x + uniform(state += GAMMA)) / side - 0.5, dy = 0.5 - (y + uniform(state += GAMMA)) / side;
            double scale = inverseLength(dx, dy, -1), dz = -scale;
            dx *= scale;
            dy *= scale;
            double px = 0, py = 0, pz = 0, red = 1, green = 1, blue = 1;
            for (int depth = 0; depth < DEPTH; depth++) {
                int hit = -1;
                double nearest = Double.POSITIVE_INFINITY;
                for (int i = 0; i < materials.length; i++) {
                    int at = STRIDE * i;
                    double cx = px - spheres[at], cy = py - spheres[at + 1], cz = pz - spheres[at + 2];
                    double b = cx * dx + cy * dy + cz * dz;
                    double disc = b * b - (cx * cx + cy * cy + cz * cz) + spheres[at + 3] * spheres[at + 3];
                    if (disc < 0) continue;
                    double t = -b - Math.sqrt(disc);
                    if (t > 1e-4 && t < nearest) {
                        nearest = t;
                        hit = i;
                    }
                }
                int at = STRIDE * hit;
                red *= hit < 0 ? skyRed : spheres[at + 4];
                green *= hit < 0 ? skyGreen : spheres[at + 5];
                blue *= hit < 0 ? skyBlue : spheres[at + 6];
                if (hit < 0 || materials[hit] == LIGHT) {
                    sumRed += red;
                    sumGreen += green;
                    sumBlue += blue;
                    break;
                }
                px += dx * nearest;
                py += dy * nearest;
                pz += dz * nearest;
                double nx = px - spheres[at], ny = py - spheres[at + 1], nz = pz - spheres[at + 2];
                scale = inverseLength(nx, ny, nz);
                nx *= scale;
                ny *= scale;
                nz *= scale;
                if (materials[hit] == MIRROR) {
                    double twice = 2 * (nx * dx + ny * dy + nz * dz);
                    dx -= nx * twice;
                    dy -= ny * twice;
                    dz -= nz * twice;
                } else {
                    double z = 2 * uniform(state += GAMMA) - 1, phi = 2 * Math.PI * uniform(state += GAMMA);
                    double r = Math.sqrt(1 - z * z);
                    dx = nx + r * Math.cos(phi);
                    dy = ny + r * Math.sin(phi);
                    dz = nz + z;
                    scale = inverseLength(dx, dy, dz);
                    dx *= scale;
                    dy *= scale;
                    dz *= scale;
                }
            }
        }
        store(x, y, sumRed, sumGreen, sumBlue);
    }
}
