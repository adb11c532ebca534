//! Overload resolution.

use smallvec::SmallVec;

use super::pattern::{Overload, Pattern};
use super::{Builtin, BuiltinTraits};
use crate::sem::{
    Access, AddressSpace, Count, Module, Predeclared, Scalar, Texture, Traits, Type, TypeId, Types,
    can_bitcast,
};

/// The types of the overload that a call picked.
#[derive(Clone, Debug)]
pub struct Signature {
    pub(super) params: SmallVec<[TypeId; 8]>,
    pub(super) result: TypeId,
}

impl Signature {
    /// The type that each argument must have or be converted to.
    pub fn params(&self) -> &[TypeId] {
        &self.params
    }

    /// The type of the call.
    pub fn result(&self) -> TypeId {
        self.result
    }
}

impl Builtin {
    /// The overload for arguments of these types, if there is one. `template` is the `T` of
    /// `bitcast<T>` and of the buffer views.
    pub fn signature(
        self,
        module: &mut Module,
        template: Option<TypeId>,
        args: &[TypeId],
    ) -> Option<Signature> {
        self.pick_overload(module, template, args, false)
    }

    /// As [`signature`](Self::signature). Only a call whose arguments are `all_const` may keep
    /// abstract types.
    pub(crate) fn pick_overload(
        self,
        module: &mut Module,
        template: Option<TypeId>,
        args: &[TypeId],
        all_const: bool,
    ) -> Option<Signature> {
        if self == Builtin::Bitcast {
            return bitcast_signature(template?, args);
        }
        if self.is(BuiltinTraits::NATIVE) && !self.is(BuiltinTraits::TEXTURE) {
            return self.native_signature(module, template, args);
        }
        self.overloads().iter().filter(|overload| overload.params.len() == args.len()).find_map(
            |overload| {
                let mut inferred = Inferred { template, ..Inferred::default() };
                for (&(_, pattern), &arg) in overload.params.iter().zip(args) {
                    inferred.accept(&module.types, pattern, arg)?;
                }
                inferred.settle(overload, all_const)?;
                let mut params = SmallVec::new();
                for (&(_, pattern), &arg) in overload.params.iter().zip(args) {
                    params.push(inferred.param_type(pattern, arg)?);
                }
                Some(Signature { params, result: inferred.result_type(module, overload.result)? })
            },
        )
    }
}

fn bitcast_signature(result: TypeId, args: &[TypeId]) -> Option<Signature> {
    let &[arg] = args else { return None };
    let param = match arg.scalar()? {
        // An abstract integer goes straight to `u32`, so that it may exceed `i32`.
        Scalar::AbstractInt if arg.with_scalar(Scalar::U32) == result => {
            return Some(Signature { params: [arg].into_iter().collect(), result });
        }
        scalar => arg.with_scalar(scalar.concrete()),
    };
    can_bitcast(param, result).then(|| Signature { params: [param].into_iter().collect(), result })
}

impl Overload {
    /// How many of the arguments fit, to rank the candidates in a message.
    pub(crate) fn fitting_arguments(&self, types: &Types, args: &[TypeId]) -> usize {
        let mut inferred = Inferred::default();
        let pairs = self.params.iter().zip(args);
        pairs.filter(|&(param, &arg)| inferred.accept(types, param.1, arg).is_some()).count()
    }
}

/// What the arguments so far say about an overload's parameters.
#[derive(Default)]
struct Inferred {
    scalar: Option<Scalar>,
    width: Option<u32>,
    matrix: Option<(u32, u32)>,
    texture: Option<Texture>,
    pointer: Option<TypeId>,
    template: Option<TypeId>,
}

impl Inferred {
    fn accept(&mut self, types: &Types, pattern: Pattern, arg: TypeId) -> Option<()> {
        use Pattern::*;
        match pattern {
            OneT => self.bind_scalar(arg, arg.is_scalar()),
            AnyT => self.bind_width(arg).and_then(|()| self.bind_scalar(arg, true)),
            VecT => self.bind_width(arg).and_then(|()| self.bind_scalar(arg, arg.is_vector())),
            Vec3T => self.bind_scalar(arg, arg.width() == Some(3)),
            MatT | SquareT => {
                let (columns, rows) = arg.matrix_shape()?;
                self.matrix = Some((columns, rows));
                self.bind_scalar(arg, pattern == MatT || columns == rows)
            }
            Exponent => self.bind_width(arg).and(require(arg.scalar()?.converts_to(Scalar::I32))),
            Integer => require(arg.is_scalar() && arg.is_standard_integer()),
            Address => {
                require(arg.is_standard_integer() && arg.width() == Some(self.coordinates()?))
            }
            Tex(classes, dimensions) => {
                let texture = types.as_texture(arg)?;
                self.texture = Some(texture);
                let has_class = classes.iter().any(|class| class.contains(texture));
                require(has_class && dimensions.contains(&texture.dimension))
            }
            Sampler | Comparison => {
                require(types.get(arg) == Type::Sampler { comparison: pattern == Comparison })
            }
            AtomicPointer | ArrayPointer | BufferPointer | WorkgroupPointer => {
                self.bind_pointer(types, pattern, arg)
            }
            _ => {
                let wanted = self.value_type(pattern)?;
                require(
                    arg.shape() == wanted.shape() && arg.scalar()?.converts_to(wanted.scalar()?),
                )
            }
        }
    }

    fn bind_scalar(&mut self, arg: TypeId, has_shape: bool) -> Option<()> {
        let scalar = arg.scalar().filter(|_| has_shape)?;
        self.scalar = Some(self.scalar.unwrap_or(scalar).common(scalar)?);
        Some(())
    }

    fn bind_width(&mut self, arg: TypeId) -> Option<()> {
        let width = arg.width()?;
        require(*self.width.get_or_insert(width) == width)
    }

    fn bind_pointer(&mut self, types: &Types, pattern: Pattern, arg: TypeId) -> Option<()> {
        let view = arg.view().filter(|_| arg.is_pointer())?;
        self.pointer = Some(arg);
        require(match (pattern, types.get(view.store)) {
            (Pattern::AtomicPointer, Type::Atomic(scalar)) => {
                self.scalar = Some(scalar);
                view.access == Access::ReadWrite
            }
            (Pattern::ArrayPointer, Type::Array { count, .. }) => count == Count::Runtime,
            (Pattern::BufferPointer, Type::Buffer(_)) => true,
            (Pattern::WorkgroupPointer, store) => {
                let is_loadable = matches!(store, Type::Atomic(_))
                    || types.has(view.store, Traits::CONSTRUCTIBLE);
                is_loadable && view.space == AddressSpace::Workgroup
            }
            _ => false,
        })
    }

    /// Picks the best `T` that the overload allows.
    fn settle(&mut self, overload: &Overload, all_const: bool) -> Option<()> {
        if let Some(found) = self.scalar {
            let fits = |&scalar: &Scalar| {
                found.converts_to(scalar) && (all_const || !scalar.is_abstract())
            };
            self.scalar = Some(overload.scalars.iter().copied().find(fits)?);
        }
        Some(())
    }

    fn coordinates(&self) -> Option<u32> {
        Some(self.texture?.dimension.coordinates())
    }

    fn param_type(&self, pattern: Pattern, arg: TypeId) -> Option<TypeId> {
        match (pattern, arg.scalar()) {
            (_, None) => Some(arg),
            (Pattern::Exponent, Some(Scalar::I32)) => Some(arg),
            (Pattern::Integer | Pattern::Address, Some(scalar)) => {
                Some(arg.with_scalar(scalar.concrete()))
            }
            _ => self.value_type(pattern),
        }
    }

    fn result_type(&self, module: &mut Module, pattern: Pattern) -> Option<TypeId> {
        let predeclared = match pattern {
            Pattern::FrexpResult => Predeclared::Frexp(self.value_type(Pattern::AnyT)?),
            Pattern::ModfResult => Predeclared::Modf(self.value_type(Pattern::AnyT)?),
            Pattern::ExchangeResult => Predeclared::CompareExchange(self.scalar?),
            Pattern::TemplatePointer => return Some(self.pointer?.with_store(self.template?)),
            Pattern::Pointee => {
                let store = self.pointer?.store();
                return Some(match module.types.get(store) {
                    Type::Atomic(scalar) => TypeId::of(scalar),
                    _ => store,
                });
            }
            _ => return self.value_type(pattern),
        };
        Some(module.predeclared_struct(predeclared))
    }

    /// The scalar, vector or matrix that a pattern stands for.
    fn value_type(&self, pattern: Pattern) -> Option<TypeId> {
        use Pattern::*;
        Some(match pattern {
            Is(ty) => ty,
            OneT => TypeId::of(self.scalar?),
            AnyT | VecT => TypeId::vector(self.width?, self.scalar?),
            Vec3T => TypeId::vector(3, self.scalar?),
            VecBool => TypeId::vector(self.width?, Scalar::Bool),
            Exponent if self.scalar?.is_abstract() => {
                TypeId::vector(self.width?, Scalar::AbstractInt)
            }
            Exponent => TypeId::vector(self.width?, Scalar::I32),
            MatT | SquareT => TypeId::matrix(self.matrix?.0, self.matrix?.1, self.scalar?),
            Transposed => TypeId::matrix(self.matrix?.1, self.matrix?.0, self.scalar?),
            Position => TypeId::vector(self.coordinates()?, Scalar::F32),
            Offset => TypeId::vector(self.coordinates()?, Scalar::I32),
            Texel if self.texture?.is_depth() => TypeId::F32,
            Texel | Channels => TypeId::vector(4, self.texture?.scalar()),
            Channel => TypeId::of(self.texture?.scalar()),
            Extent => TypeId::vector(self.texture?.dimension.extents(), Scalar::U32),
            _ => return None,
        })
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
