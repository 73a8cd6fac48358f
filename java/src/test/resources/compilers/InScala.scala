import dev.lanework.harness.Probe
import scala.annotation.tailrec

sealed trait Shape { def doubled: Double = 2 * Geometry.area(this) }
final case class Circle(radius: Double) extends Shape
final case class Box(width: Int, height: Int) extends Shape

object Geometry {
  def area(shape: Shape): Double = shape match {
    case Circle(radius) => radius * radius * math.Pi
    case Box(0, _) => -1
    case Box(width, height) => width * height
  }
}

class InScala extends Probe {
  private val weights = Array(1, 4, 9)
  private val held: Int => Int = x => x * weights(x % 3)

  @tailrec private def gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)

  override def at(id: Int): Long = {
    val shape = if (id % 3 == 0) Circle(sqrt(id.toDouble)) else Box(id % 5, getGlobalId())
    var sum = 0L
    for (step <- 0 until id % 7) sum += held(step + id)
    val maybe = if (id % 2 == 0) Some(id) else None
    Probe.mix(Probe.bits(shape.doubled), sum, gcd(id, 360), maybe.map(_ + 1).getOrElse(-1).toLong)
  }
}
