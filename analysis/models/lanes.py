"""A Numba number type that holds several floats at once, one in each SIMD lane.

A fit runs one subject's rounds at many parameter values. Compiled with this type in place of float, a rule
runs at all of them in one pass, unchanged. It has arithmetic, `min`, `max`, `math.exp` and `math.frexp`. A
comparison gives 1.0 or 0.0 in each lane, and can't be branched on.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

LANES = 8
_FLOATS, _INTEGERS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.IntType(64), LANES)
_SCALARS = (types.Float, types.Integer, types.Boolean)
_FRACTION_BITS, _BIAS = 52, 1023
# Adding this rounds a float to a whole number, which is left in its lowest bits.
_ROUNDER = 1.5 * 2**_FRACTION_BITS


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(f"float64x{LANES}")

    def can_convert_from(self, context: Any, other: types.Type) -> Conversion | None:
        return Conversion.safe if isinstance(other, _SCALARS) else None

    def unify(self, context: Any, other: types.Type) -> types.Type | None:
        return self if isinstance(other, _SCALARS) else None


lanes = Lanes()


class _WideRecord(types.Record):
    @property
    def dtype(self) -> np.dtype:
        return np.dtype([(name, float, (LANES,)) for name in self.fields])


register_model(_WideRecord)(models.RecordModel)


def widened(array: types.Array) -> types.Array:
    """The type of an array whose floats, or whose records' fields, have each become a set of lanes."""
    item: types.Type = lanes
    if isinstance(array.dtype, types.Record):
        names = list(array.dtype.fields)
        fields: Any = [
            (name, {"type": lanes, "offset": 8 * LANES * place}) for place, name in enumerate(names)
        ]
        item = _WideRecord(fields, 8 * LANES * len(names), aligned=False)
    return types.Array(item, array.ndim, "C", aligned=False)


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, _FLOATS)


def _broadcast(context: Any, builder: Any, source: types.Type, target: types.Type, value: Any) -> Any:
    first = ir.Constant(ir.IntType(32), 0)
    vector = builder.insert_element(_floats(0), context.cast(builder, value, source, types.float64), first)
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


for _scalar in _SCALARS:
    lower_cast(_scalar, Lanes)(_broadcast)


def _floats(value: float) -> ir.Constant:
    return ir.Constant(_FLOATS, [float(value)] * LANES)


def _integers(value: int) -> ir.Constant:
    return ir.Constant(_INTEGERS, [value] * LANES)


def _define(function: Callable[..., Any], arity: int, build: Callable[..., Any], results: int = 1) -> None:
    """Teach Numba `function` wherever an argument has lanes. `build` takes the builder and the vectors."""
    result = lanes if results == 1 else types.UniTuple(lanes, results)

    def typed(*arguments: types.Type) -> types.Type | None:
        numbers = all(isinstance(argument, (Lanes, *_SCALARS)) for argument in arguments)
        return result if numbers and lanes in arguments else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = [context.cast(builder, *pair, lanes) for pair in zip(values, signature.args, strict=True)]
        built = build(builder, *vectors)
        return built if results == 1 else context.make_tuple(builder, result, built)

    type_callable(function)(lambda _: (lambda x: typed(x)) if arity == 1 else (lambda x, y: typed(x, y)))
    mixed = [pair for scalar in _SCALARS for pair in ((Lanes, scalar), (scalar, Lanes))] * (arity - 1)
    for kinds in ((Lanes,) * arity, *mixed):
        lower_builtin(function, *kinds)(lower)


def _arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda builder, x, y: getattr(builder, instruction)(x, y, flags=["contract"])


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, x, y: builder.select(builder.fcmp_ordered(sign, x, y), _floats(1), _floats(0))


def _extreme(sign: str) -> Callable[..., Any]:
    return lambda builder, x, y: builder.select(builder.fcmp_ordered(sign, x, y), x, y)


def _exp(builder: Any, x: Any) -> Any:
    """2ⁿ·eʳ with |r| ≤ ½·ln 2, and eʳ by its series. Good to 1e-14 for x from −700 to 700."""
    add, times = _arithmetic("fadd"), _arithmetic("fmul")
    x = _extreme(">")(builder, x, _floats(-700))
    rounded = builder.fadd(builder.fmul(x, _floats(1 / math.log(2))), _floats(_ROUNDER))
    rest = add(builder, x, times(builder, builder.fsub(rounded, _floats(_ROUNDER)), _floats(-math.log(2))))
    series = _floats(1 / math.factorial(11))
    for power in reversed(range(11)):
        series = add(builder, times(builder, series, rest), _floats(1 / math.factorial(power)))
    exponent = builder.add(builder.bitcast(rounded, _INTEGERS), _integers(_BIAS))
    return builder.fmul(series, builder.bitcast(builder.shl(exponent, _integers(_FRACTION_BITS)), _FLOATS))


def _frexp(builder: Any, x: Any) -> tuple[Any, Any]:
    """For positive, normal x."""
    bits = builder.bitcast(x, _INTEGERS)
    fraction = builder.and_(bits, _integers(2**_FRACTION_BITS - 1))
    mantissa = builder.or_(fraction, builder.bitcast(_floats(0.5), _INTEGERS))
    biased = builder.or_(
        builder.lshr(bits, _integers(_FRACTION_BITS)), builder.bitcast(_floats(_ROUNDER), _INTEGERS)
    )
    exponent = builder.fsub(builder.bitcast(biased, _FLOATS), _floats(_ROUNDER + _BIAS - 1))
    return builder.bitcast(mantissa, _FLOATS), exponent


for _name, _instruction in (("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")):
    for _prefix in ("", "i"):
        _define(getattr(operator, _prefix + _name), 2, _arithmetic(_instruction))
for _function, _sign in ((operator.gt, ">"), (operator.lt, "<"), (operator.eq, "==")):
    _define(_function, 2, _comparison(_sign))
_define(max, 2, _extreme(">"))
_define(min, 2, _extreme("<"))
_define(math.exp, 1, _exp)
_define(math.frexp, 1, _frexp, results=2)
