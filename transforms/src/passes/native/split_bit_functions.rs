use crate::kit::{Operation, Polyfills, calls_any};
use crate::sem::{Builtin, Module, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Works out the bit functions of 16-bit and 64-bit integers from those of 32 bits, which are the
/// only ones that Vulkan and Direct3D have.
///
/// ```wgsl
/// let n = countOneBits(wide);
/// // becomes
/// let n = u64(countOneBits(u32(wide)) + countOneBits(u32(wide >> 32)));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitBitFunctions;

impl Transform for SplitBitFunctions {
    type Output = ();

    fn name(&self) -> &'static str {
        "split_bit_functions"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        use Builtin::*;
        if !module.may_be_native {
            return Ok(());
        }
        let may_need = calls_any(&[
            CountOneBits,
            CountLeadingZeros,
            CountTrailingZeros,
            FirstLeadingBit,
            FirstTrailingBit,
            ReverseBits,
            ExtractBits,
            InsertBits,
        ]);
        Polyfills { may_need: &may_need, uses: Some(Uses::BUILTIN), text: &text, known: &[] }
            .apply(module, true)
    }
}

fn text(operation: Operation, ty: TypeId) -> Option<&'static str> {
    let (Operation::Builtin(builtin), Some(scalar)) = (operation, ty.scalar()) else { return None };
    match scalar.bits() {
        _ if !scalar.is_integer() => None,
        16 => of_16_bits(builtin).or_else(|| of_any_width(builtin, scalar.is_signed())),
        64 => of_64_bits(builtin).or_else(|| of_any_width(builtin, scalar.is_signed())),
        _ => None,
    }
}

fn of_16_bits(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::CountOneBits => "fn count_ones(a: T) -> T { return T(countOneBits(U(W(a)))); }",
        Builtin::CountLeadingZeros => {
            "fn leading_zeros(a: T) -> T { return T(countLeadingZeros(U(W(a))) - 16); }"
        }
        Builtin::CountTrailingZeros => {
            "fn trailing_zeros(a: T) -> T { return T(countTrailingZeros(U(a) | U(0x10000))); }"
        }
        Builtin::ReverseBits => {
            "fn reverse_bits(a: T) -> T { return T(reverseBits(U(a)) >> U(16)); }"
        }
        _ => return None,
    })
}

fn of_64_bits(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::CountOneBits => {
            "fn count_ones(a: T) -> T { return T(countOneBits(U(a)) + countOneBits(U(a >> U(32)))); }"
        }
        Builtin::CountLeadingZeros => {
            "fn leading_zeros(a: T) -> T {
                let high = U(a >> U(32));
                return T(countLeadingZeros(high) + select(U(), countLeadingZeros(U(a)), high == U()));
            }"
        }
        Builtin::CountTrailingZeros => {
            "fn trailing_zeros(a: T) -> T {
                let low = U(a);
                let above = countTrailingZeros(U(a >> U(32)));
                return T(countTrailingZeros(low) + select(U(), above, low == U()));
            }"
        }
        Builtin::ReverseBits => {
            "fn reverse_bits(a: T) -> T {
                return T((W(reverseBits(U(a))) << U(32)) | W(reverseBits(U(a >> U(32)))));
            }"
        }
        _ => return None,
    })
}

fn of_any_width(builtin: Builtin, is_signed: bool) -> Option<&'static str> {
    Some(match builtin {
        Builtin::FirstLeadingBit if is_signed => {
            "fn first_unlike_sign(a: T) -> T {
                return T(firstLeadingBit(W(a ^ (a >> U(BITS - 1)))));
            }"
        }
        // With no bit set, this wraps to all ones.
        Builtin::FirstLeadingBit => {
            "fn highest_one(a: T) -> T { return T(U(BITS - 1)) - countLeadingZeros(a); }"
        }
        Builtin::FirstTrailingBit => {
            "fn lowest_one(a: T) -> T { return select(countTrailingZeros(a), ~T(), a == T()); }"
        }
        Builtin::ExtractBits => {
            "fn extract_field(e: T, offset: u32, count: u32) -> T {
                let start = min(offset, BITS);
                let unused = BITS - min(count, BITS - start);
                return select((e << U(unused - start)) >> U(unused), T(), unused == BITS);
            }"
        }
        Builtin::InsertBits => {
            "fn insert_field(e: T, bits: T, offset: u32, count: u32) -> T {
                let start = min(offset, BITS);
                let unused = BITS - min(count, BITS - start);
                let mask = select(T((~W() >> U(unused)) << U(start)), T(), unused == BITS);
                return (e & ~mask) | ((bits << U(start)) & mask);
            }"
        }
        _ => return None,
    })
}
