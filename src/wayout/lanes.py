"""Sixteen float32 values at once, as a type for kernels.

LLVM does not vectorise a short loop with a float minimum and a nested loop over walls, so the loops over neighbours
and walls are written in vectors. They become the widest instructions that the processor has, with the same result
on any. In plain Python the same functions work on NumPy arrays, which is what the tests compare them with.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from wayout.compiled import Array

Lanes: TypeAlias = Any
Mask: TypeAlias = Any

WIDTH = 16


def spread(value: float) -> Lanes:
    """The same value in every lane."""
    return np.full(WIDTH, value, np.float32)


def load(table: Array, row: int, column: int) -> Lanes:
    """The values of a float32 table from this column on."""
    return table[row, column : column + WIDTH]


def first_lanes(count: int) -> Mask:
    return np.arange(WIDTH) < count


def where(mask: Mask, chosen: Lanes, otherwise: Lanes) -> Lanes:
    return np.where(mask, chosen, otherwise)


def lesser(one: Lanes, other: Lanes) -> Lanes:
    return np.minimum(one, other)


def greater(one: Lanes, other: Lanes) -> Lanes:
    return np.maximum(one, other)


def magnitude(values: Lanes) -> Lanes:
    return np.abs(values)


def root(values: Lanes) -> Lanes:
    return np.sqrt(values)


def total(values: Lanes) -> float:
    return float(values.sum())


def least(values: Lanes) -> float:
    return float(values.min())


def as_bits(mask: Mask) -> int:
    """An integer with bit n set where lane n is."""
    return int((mask << np.arange(WIDTH)).sum())


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, element: Any) -> None:
        super().__init__(name)
        self.llvm = ir.VectorType(element, WIDTH)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


_LANES, _MASK = _VectorType("Lanes", ir.FloatType()), _VectorType("Mask", ir.IntType(1))
_INDEX = ir.IntType(32)


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, len(lanes)), lanes))


def _splat(builder: Any, scalar: Any) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, WIDTH), ir.Undefined)
    return _shuffle(builder, builder.insert_element(empty, scalar, _INDEX(0)), [0] * WIDTH)


def _define(function: Any, accepted: tuple[Any, ...], result: Any, emit: Callable[..., Any]) -> None:
    """Teach Numba a function of vectors. A number in place of lanes is spread over them."""
    kinds = [types.Number if kind is float else type(kind) for kind in accepted]

    def typed(*arguments: Any) -> Any:
        fits = (isinstance(a, types.Number) if k is float else a == k for a, k in zip(arguments, accepted, strict=True))
        return result if all(fits) else None

    # Numba binds arguments by the typer's own signature.
    typers = {1: lambda a: typed(a), 2: lambda a, b: typed(a, b), 3: lambda a, b, c: typed(a, b, c)}
    type_callable(function)(lambda _: typers[len(accepted)])

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = [
            _splat(builder, context.cast(builder, value, kind, types.float32))
            if isinstance(kind, types.Number)
            else value
            for value, kind in zip(arguments, signature.args, strict=True)
        ]
        return emit(builder, *vectors)

    lower_builtin(function, *kinds)(lower)


def _intrinsic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, values: Any) -> Any:
        kind = ir.FunctionType(_LANES.llvm, [_LANES.llvm])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32"), [values])

    return emit


def _folded(combine: Callable[..., Any]) -> Callable[..., Any]:
    def emit(builder: Any, values: Any) -> Any:
        for half in (8, 4, 2, 1):
            low, high = (_shuffle(builder, values, list(range(start, start + half))) for start in (0, half))
            values = combine(builder, low, high)
        return builder.fpext(builder.extract_element(values, _INDEX(0)), ir.DoubleType())

    return emit


def _compare(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


def _pick(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


_BINARY = [
    (operator.add, _LANES, ir.IRBuilder.fadd),
    (operator.sub, _LANES, ir.IRBuilder.fsub),
    (operator.mul, _LANES, ir.IRBuilder.fmul),
    (operator.truediv, _LANES, ir.IRBuilder.fdiv),
    (operator.lt, _MASK, _compare("<")),
    (operator.gt, _MASK, _compare(">")),
    (operator.ge, _MASK, _compare(">=")),
    (lesser, _LANES, _pick("<")),
    (greater, _LANES, _pick(">")),
]
for _pair in ((_LANES, _LANES), (_LANES, float), (float, _LANES)):
    for _function, _result, _emit in _BINARY:
        _define(_function, _pair, _result, _emit)
for _choices in ((_LANES, _LANES), (_LANES, float), (float, float)):
    _define(where, (_MASK, *_choices), _LANES, ir.IRBuilder.select)
_define(operator.and_, (_MASK, _MASK), _MASK, ir.IRBuilder.and_)
_define(operator.invert, (_MASK,), _MASK, ir.IRBuilder.not_)
_define(as_bits, (_MASK,), types.int64, lambda b, mask: b.zext(b.bitcast(mask, ir.IntType(WIDTH)), ir.IntType(64)))
_define(spread, (float,), _LANES, lambda _, values: values)
_define(magnitude, (_LANES,), _LANES, _intrinsic("fabs"))
_define(root, (_LANES,), _LANES, _intrinsic("sqrt"))
_define(total, (_LANES,), types.float64, _folded(ir.IRBuilder.fadd))
_define(least, (_LANES,), types.float64, _folded(_pick("<")))
_COUNTING = ir.Constant(_LANES.llvm, [float(lane) for lane in range(WIDTH)])
_define(first_lanes, (float,), _MASK, lambda builder, count: builder.fcmp_ordered("<", _COUNTING, count))
type_callable(load)(lambda _: lambda table, row, column: _LANES if table == types.float32[:, ::1] else None)


@lower_builtin(load, types.Array, types.Integer, types.Integer)  # type: ignore[untyped-decorator]
def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    place = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, signature.args[0], table, place)
    return builder.load(builder.bitcast(pointer, _LANES.llvm.as_pointer()), align=4)
