// Math.sin and its kin come from the C library, whose last digit differs between processors.
// These use only + - * / and sqrt, which IEEE 754 defines exactly.
(() => {
  "use strict";
  const { abs, sqrt, round, sign, PI, LN2, LN10, SQRT2 } = Math;
  const { isInteger, isFinite } = Number;
  const bits = new DataView(new ArrayBuffer(8));

  // Two constants as sums of parts short enough to multiply by an integer without rounding.
  const LN2_HIGH = 0.6931471803691238, LN2_LOW = 1.9082149292705877e-10;
  const HALF_PI_HIGH = 1.5707963267341256, HALF_PI_MID = 6.077100506303966e-11;
  const HALF_PI_LOW = 2.0222662487959506e-21;

  const isNegative = (x) => x < 0 || 1 / x < 0;

  function integerPower(x, n) {
    let product = 1;
    for (; n > 0; n >>>= 1, x *= x) if (n & 1) product *= x;
    return product;
  }

  const timesTwoTo = (x, n) => (n < 0
    ? x * integerPower(0.5, -n >> 1) * integerPower(0.5, (1 - n) >> 1)
    : x * integerPower(2, n >> 1) * integerPower(2, (n + 1) >> 1));

  function expm1Small(x) {
    let sum = 1;
    for (let n = 15; n > 1; n--) sum = 1 + (sum * x) / n;
    return sum * x;
  }

  function exp(x) {
    if (!(abs(x) < 750)) return x > 0 ? Infinity : x < 0 ? 0 : NaN;
    const n = round(x / LN2);
    return timesTwoTo(1 + expm1Small(x - n * LN2_HIGH - n * LN2_LOW), n);
  }

  // x + x*y/3 + x*y^2/5 + ...: atanh(x) when y is x^2, and atan(x) when y is -x^2.
  function oddSeries(x, y) {
    let sum = 0;
    for (let n = 25; n > 1; n -= 2) sum = (sum + 1 / n) * y;
    return x + x * sum;
  }

  function log(x) {
    if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x > 0 ? x : NaN;
    if (x < 1e-300) return log(timesTwoTo(x, 100)) - 100 * LN2;
    bits.setFloat64(0, x);
    let n = (bits.getUint16(0) >> 4) - 1023;
    let fraction = timesTwoTo(x, -n);
    if (fraction > SQRT2) (fraction /= 2), n++;
    const z = (fraction - 1) / (fraction + 1);
    return n * LN2_HIGH + (2 * oddSeries(z, z * z) + n * LN2_LOW);
  }

  function log1p(x) {
    const z = x / (2 + x);
    return abs(x) < 0.25 ? 2 * oddSeries(z, z * z) : log(1 + x);
  }

  function pow(x, y) {
    if (y === 0.5 && x > 0) return sqrt(x);
    if (isInteger(y) && abs(y) <= 1024) {
      const power = integerPower(x, abs(y));
      if (y >= 0) return power;
      return isFinite(power) ? 1 / power : integerPower(1 / x, -y);
    }
    if (x < 0 && isFinite(x) && isFinite(y) && !isInteger(y)) return NaN;
    const power = exp(y * log(abs(x)));
    return isNegative(x) && abs(y % 2) === 1 ? -power : power;
  }

  // Whole answers come out whole: log10(1000) is 3, and cbrt(27) is 3.
  function logTo(base, lnBase, x) {
    const near = log(x) / lnBase;
    return pow(base, round(near)) === x ? round(near) : near;
  }

  function cbrt(x) {
    if (x === 0 || !isFinite(x)) return x;
    const near = sign(x) * exp(log(abs(x)) / 3);
    const whole = round(near);
    return whole * whole * whole === x ? whole : near - (near - x / (near * near)) / 3;
  }

  // The sine of x plus some quarter turns.
  function wave(x, quarters) {
    if (abs(x) > 1e6) x %= 2 * PI;
    const turns = round(x / (PI / 2));
    const r = turns ? x - turns * HALF_PI_HIGH - turns * HALF_PI_MID - turns * HALF_PI_LOW : x;
    const quadrant = (turns + quarters) & 3;
    let sum = 1;
    for (let n = quadrant & 1 ? 18 : 19; n > 1; n -= 2) sum = 1 - (sum * r * r) / (n * (n - 1));
    if (!(quadrant & 1)) sum *= r;
    return quadrant & 2 ? -sum : sum;
  }

  function atan(x) {
    if (abs(x) === 1) return (x * PI) / 4;
    if (abs(x) > 1) return (sign(x) * PI) / 2 - atan(1 / x);
    return abs(x) > 0.2 ? 2 * atan(x / (1 + sqrt(1 + x * x))) : oddSeries(x, -x * x);
  }

  function atan2(y, x) {
    const slope = y === 0 && x === 0 ? 0 : abs(y) === abs(x) ? 1 : abs(y / x);
    const angle = isNegative(x) ? PI - atan(slope) : atan(slope);
    return isNegative(y) ? -angle : angle;
  }

  const expm1 = (x) => (abs(x) < 0.35 ? expm1Small(x) : exp(x) - 1);
  const hypot = (...sides) => sqrt(sides.reduce((sum, side) => sum + side * side, 0));
  const odd = (f) => (x) => sign(x) * f(abs(x));

  const unary = {
    exp, expm1, log, log1p, cbrt, atan,
    log2: (x) => logTo(2, LN2, x),
    log10: (x) => logTo(10, LN10, x),
    sin: (x) => wave(x, 0),
    cos: (x) => wave(x, 1),
    tan: (x) => wave(x, 0) / wave(x, 1),
    asin: (x) => atan2(x, sqrt((1 - x) * (1 + x))),
    acos: (x) => atan2(sqrt((1 - x) * (1 + x)), x),
    sinh: (x) => (expm1(x) - expm1(-x)) / 2,
    cosh: (x) => (exp(x) + exp(-x)) / 2,
    tanh: odd((x) => -expm1(-2 * x) / (2 + expm1(-2 * x))),
    asinh: odd((x) => (x > 1e9 ? log(x) + LN2 : log1p(x + (x * x) / (1 + sqrt(1 + x * x))))),
    acosh: (x) => (x > 1e9 ? log(x) + LN2 : log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1))),
    atanh: (x) => (log1p(x) - log1p(-x)) / 2,
  };
  for (const [name, f] of Object.entries(unary)) Math[name] = (x) => f(+x);
  Math.pow = (x, y) => pow(+x, +y);
  Math.atan2 = (y, x) => atan2(+y, +x);
  Math.hypot = hypot;
})();
