//! Spellings of builtin functions, and the helpers that only the target's language can express.
//! What WGSL can express is a polyfill, in `smalt_transforms`.
//!
//! In a pattern, `$0` to `$9` are the arguments. `$T` is the type of the result. `$A` is the type
//! of the first argument, and `$F`, `$I` and `$U` are its shape in `f32`, `i32` and `u32`; if it is
//! a matrix, `$C` is a column. `$B` and `$H` are its shape in `bool` and `f16`, and `$W` in the
//! unsigned integer of its own width.
//! A helper's parameters are `a` to `d`.

use std::borrow::Cow;

use smalt_transforms::sem::{ExprId, Exprs, Scalar, Symbol, TypeId};

use super::{Dialect, Printer};

/// What a helper does, and the types of its first argument and its result.
pub(crate) type HelperKey = (&'static str, TypeId, TypeId);

/// How a language says a builtin function.
#[derive(Clone, Copy)]
pub(crate) enum Spelling {
    /// A function with the same arguments.
    Intrinsic(&'static str),
    /// A primary expression that uses each argument once.
    Pattern(&'static str),
    /// The patterns of a function's statements.
    Helper(&'static [&'static str]),
}

impl<'m, D: Dialect<'m>> Printer<'m, D> {
    /// Writes a call. A helper is named after its `purpose`.
    #[inline(never)]
    pub fn spell(
        &mut self,
        exprs: &Exprs,
        (purpose, spelling): (&'static str, Spelling),
        args: &[ExprId],
        result: TypeId,
    ) {
        let first = args.first().map_or(TypeId::VOID, |&first| exprs.ty(first));
        match spelling {
            Spelling::Intrinsic(name) => self.out.push(name),
            Spelling::Pattern(pattern) => {
                return self.expand(pattern, (first, result), |printer, position| {
                    D::builtin_argument(printer, exprs, args[position]);
                });
            }
            Spelling::Helper(body) => {
                let params = args.iter().map(|&arg| exprs.ty(arg));
                self.pattern_helper((purpose, first, result), params, body);
            }
        }
        self.builtin_arguments(exprs, args);
    }

    /// Writes the arguments of a builtin function, in parentheses.
    pub fn builtin_arguments(&mut self, exprs: &Exprs, args: &[ExprId]) {
        self.out.push("(");
        for (position, &arg) in args.iter().enumerate() {
            self.out.separate(position);
            D::builtin_argument(self, exprs, arg);
        }
        self.out.push(")");
    }

    #[inline(never)]
    fn pattern_helper(
        &mut self,
        key: HelperKey,
        params: impl Iterator<Item = TypeId>,
        body: &'static [&'static str],
    ) {
        let name = self.helper(key, |printer| {
            for (position, (ty, name)) in params.zip([" a", " b", " c", " d"]).enumerate() {
                printer.out.separate(position);
                printer.ty(ty);
                printer.out.push(name);
            }
            body.iter().map(|&line| line.into()).collect()
        });
        self.name(name);
    }

    /// The name of the helper for `key`, which is declared on first use: `describe` then writes its
    /// parameters, and returns the patterns of its statements.
    pub fn helper(
        &mut self,
        key: HelperKey,
        describe: impl FnOnce(&mut Self) -> Vec<Cow<'static, str>>,
    ) -> Symbol {
        if let Some(&name) = self.helper_names.get(&key) {
            return name;
        }
        let (purpose, first, result) = key;
        let hint = self.namer.hint(&["wgsl_", purpose].concat());
        let name = self.namer.global(hint);
        self.helper_names.insert(key, name);
        self.declare(|printer| {
            printer.declarator(result, name);
            printer.out.push("(");
            let body = describe(printer);
            printer.out.push(") ");
            printer.out.open();
            for statement in body {
                printer.out.line();
                printer.expand(&statement, (first, result), |_, _| {});
            }
            printer.out.close();
        });
        name
    }

    fn expand(
        &mut self,
        pattern: &str,
        (first, result): (TypeId, TypeId),
        mut argument: impl FnMut(&mut Self, usize),
    ) {
        // On text this short, a set of one is quicker than the search for a lone character.
        let mut pieces = pattern.split(['$']);
        self.out.push(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.as_bytes()[0] {
                b'T' => self.ty(result),
                b'A' => self.ty(first),
                b'C' => self.ty(self.module.types.indexed(first).expect("a matrix has columns").0),
                b'B' => self.ty(first.with_scalar(Scalar::Bool)),
                b'H' => self.ty(first.with_scalar(Scalar::F16)),
                b'F' => self.ty(first.with_scalar(Scalar::F32)),
                b'I' => self.ty(first.with_scalar(Scalar::I32)),
                b'U' => self.ty(first.with_scalar(Scalar::U32)),
                b'W' => {
                    self.ty(first.with_scalar(first.scalar().expect("it is numeric").unsigned()))
                }
                digit => argument(self, usize::from(digit - b'0')),
            }
            self.out.push(&piece[1..]);
        }
    }
}
