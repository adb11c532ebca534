//! Generating functions and calls.

use std::fmt::Write;

use super::machine::{Expr, Flow, Stmt, listed};
use super::program::checksum;
use super::scope::{Access, Binding, Function, Generator, Kind, Space};
use super::statements::Context;
use super::types::{BOOL, Type, U32};

impl Generator {
    pub fn function(&mut self, module: &mut String) {
        let result = self.any_type();
        self.calls_left = 1;
        let function = self.scoped(|this| {
            let mut kinds = vec![(Kind::Value, Access::Read); this.rng.usize(..=2)];
            kinds.extend(this.pointer_kinds());
            this.rng.shuffle(&mut kinds);
            let params: Vec<_> =
                kinds.into_iter().map(|(kind, access)| this.parameter(kind, access)).collect();
            let context = Context {
                depth: 2,
                may_break: false,
                may_continue: false,
                result: Some(result.clone()),
            };
            let mut body = vec![this.statements(4, &context)];
            // A struct or array must have kept its value, whatever the body has written.
            let copies = params.iter().filter(|param| param.kind == Kind::Value);
            body.extend(copies.filter(|param| param.ty.is_aggregate()).map(checksum));
            body.push(this.return_statement(&result));
            this.define(params, result, Stmt::sequence(body), module)
        });
        self.functions.push(function);
    }

    /// The pointer parameters of one function, with what it may do through each.
    fn pointer_kinds(&mut self) -> Vec<(Kind, Access)> {
        use Access::{None, Read, ReadWrite};
        use Space::{Function, Input, Output, Private, Uniform, Workgroup};
        const GROUPS: &[&[Access]] = &[
            &[Read],
            &[None],
            &[Read, Read],
            &[ReadWrite],
            &[ReadWrite],
            &[ReadWrite, None],
            &[ReadWrite, Read],
            &[ReadWrite, ReadWrite],
        ];
        let mut kinds = Vec::new();
        for space in [Function, Function, Private, Workgroup, Uniform, Input, Output] {
            // Only the function space has a second variable to pass beside one that is written.
            let groups = match space {
                Uniform | Input => &GROUPS[..3],
                Private | Workgroup | Output => &GROUPS[..6],
                Function => GROUPS,
            };
            if self.one_in(5) {
                kinds
                    .extend(self.pick(groups).iter().map(|&access| (Kind::Pointer(space), access)));
            }
        }
        kinds
    }

    fn parameter(&mut self, kind: Kind, access: Access) -> Binding {
        // Mostly a type that some variable in the space has, so that the function can be called.
        let variable =
            self.find(|binding| binding.space().is_some_and(|space| kind == Kind::Pointer(space)));
        let mut ty = match variable {
            Some(variable) if !self.one_in(4) => variable.ty,
            _ => self.any_type(),
        };
        if ty.contains(&BOOL)
            && matches!(kind, Kind::Pointer(Space::Uniform | Space::Input | Space::Output))
        {
            ty = U32;
        }
        self.declare(kind, ty);
        self.amend_last(|param| param.access = access)
    }

    /// Writes a function into `module`.
    pub fn define(
        &mut self,
        params: Vec<Binding>,
        result: Type,
        body: Stmt,
        module: &mut String,
    ) -> Function {
        let name = format!("f{}", self.functions.len() + self.overwriters.len());
        let spell = |Binding { name, ty, kind, .. }: &Binding| match kind {
            Kind::Pointer(space) => format!("{name}: ptr{}", space.template(&format!(", {ty}"))),
            _ => format!("{name}: {ty}"),
        };
        let list = params.iter().map(spell).collect::<Vec<_>>().join(", ");
        writeln!(module, "fn {name}({list}) -> {result} {{\n{}}}", body.text).unwrap();
        Function { name, params, result, body }
    }

    pub fn call(&mut self, function: &Function, depth: u32) -> Option<Expr> {
        let calls_left = self.calls_left;
        self.calls_left = calls_left.checked_sub(1)?;
        let mut passed = Vec::new();
        let args = function.params.iter().map(|param| self.argument(param, &mut passed, depth));
        let Some(args) = args.collect() else {
            self.calls_left = calls_left;
            return None;
        };
        Some(function.call(args))
    }

    /// `passed` has the root of each earlier pointer in the call, and what the callee does with it.
    fn argument(
        &mut self,
        param: &Binding,
        passed: &mut Vec<(usize, Access)>,
        depth: u32,
    ) -> Option<Expr> {
        let Some(space) = param.space() else { return Some(self.expr(&param.ty, depth)) };
        let conflicts = |other: Access| {
            let both = [param.access, other];
            !both.contains(&Access::None) && both.iter().any(|access| access.can_write())
        };
        let source = self.find(|binding| {
            binding.space() == Some(space)
                && binding.ty.contains(&param.ty)
                && binding.access.includes(param.access)
                && (binding.may_be_passed || param.access == Access::None)
                && !passed.iter().any(|&(root, other)| root == binding.root && conflicts(other))
        })?;
        passed.push((source.root, param.access));
        self.address(&source, &param.ty, depth)
    }
}

impl Function {
    pub fn call(&self, args: Vec<Expr>) -> Expr {
        let Function { name, params, body, .. } = self.clone();
        Expr::new(format!("{name}({})", listed(&args)), move |machine| {
            let values: Vec<_> = args.iter().map(|arg| arg.run(machine)).collect();
            for (param, value) in params.iter().zip(values) {
                machine.slots[param.slot] = value;
            }
            match body.run(machine) {
                Flow::Return(value) => value,
                _ => panic!("`{name}` did not return"),
            }
        })
    }
}
