import dev.lanework.harness.Probe

class InKotlin : Probe() {
    data class Point(val x: Double, val y: Double = 1.0) {
        operator fun plus(other: Point) = Point(x + other.x, y + other.y)
    }

    enum class Kind { LOW, HIGH }

    private val weights = IntArray(5) { it * it }
    private val held: (Int) -> Int = { it * weights[2] }

    private tailrec fun gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)

    private fun kindOf(id: Int): Kind? = when (id % 10) {
        in 0..3 -> Kind.LOW
        5, 7 -> Kind.HIGH
        else -> null
    }

    override fun at(id: Int): Long {
        require(id >= 0) { "id $id" }
        var sum = Point(0.0)
        for (step in id % 9 downTo 1 step 2) sum += Point(sqrt(step.toDouble())).copy(y = id / 4.0)
        val (x, y) = sum
        val bonus = when (kindOf(id) ?: return -1) {
            Kind.LOW -> weights.sumOf { it * id }
            Kind.HIGH -> held(globalId)
        }
        return mix(bits(x * y), bonus.toLong(), gcd(id, 360).toLong(), (id.toUInt() * 0x9E3779B9u / 7u).toLong())
    }
}
