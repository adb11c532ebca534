//! `NonSemantic.Shader.DebugInfo.100`, with which RenderDoc steps through the WGSL and shows its
//! variables. This file has the sources and the module-scope variables.

use rustc_hash::FxHashMap;
use smalt_transforms::sem::{Global, Span, Symbol, TypeId};
use spirv::{Op, SourceLanguage};

use super::debug::{cut, shortened};
use super::section::Id;
use super::writer::Writer;

/// The instructions of the set that Smalt writes.
#[derive(Clone, Copy)]
pub(super) enum Debug {
    InfoNone = 0,
    CompilationUnit = 1,
    TypeBasic = 2,
    TypeArray = 5,
    TypeVector = 6,
    TypeFunction = 8,
    TypeComposite = 10,
    TypeMember = 11,
    GlobalVariable = 18,
    Function = 20,
    LexicalBlock = 21,
    Scope = 23,
    LocalVariable = 26,
    Declare = 28,
    Value = 29,
    Expression = 31,
    Source = 35,
    FunctionDefinition = 101,
    SourceContinued = 102,
    Line = 103,
    EntryPoint = 107,
    TypeMatrix = 108,
}

pub(super) const FLAG_IS_PUBLIC: u32 = 3;
pub(super) const FLAG_IS_LOCAL: u32 = 4;
pub(super) const FLAG_IS_DEFINITION: u32 = 8;

/// The ids that the descriptions share.
#[derive(Default)]
pub(super) struct Debugger {
    /// The instruction set.
    pub set: Id,
    pub unit: Id,
    /// The expression that stands for a variable as it is.
    pub identity: Id,
    /// The `DebugSource` of each file's `OpString`.
    sources: FxHashMap<Id, Id>,
    /// The source of code that has no place.
    root: Id,
    pub types: FxHashMap<TypeId, Id>,
}

impl Writer<'_> {
    /// Describes the files, each as the `OpString` of its path and its text.
    pub(super) fn start_debugger<'t>(
        &mut self,
        files: impl Iterator<Item = (Id, Option<&'t str>)>,
        root: Option<Id>,
    ) {
        self.debugger = Some(Box::new(Debugger { set: self.new_id(), ..Debugger::default() }));
        let sources: FxHashMap<_, _> =
            files.map(|(path, text)| (path, self.describe_file(path, text))).collect();
        let root = root.map(|path| sources[&path]).or(sources.values().copied().min());
        let root = root.expect("there is a file");
        let (version, dwarf_version) = (self.u32(100), self.u32(5));
        let language = self.u32(SourceLanguage::WGSL as u32);
        let unit = self.describe(Debug::CompilationUnit, &[version, dwarf_version, root, language]);
        let identity = self.describe(Debug::Expression, &[]);
        let debugger = self.debugger();
        (debugger.sources, debugger.root) = (sources, root);
        (debugger.unit, debugger.identity) = (unit, identity);
    }

    pub(super) fn debugger(&mut self) -> &mut Debugger {
        self.debugger.as_mut().expect("variables are being described")
    }

    fn describe_file(&mut self, path: Id, text: Option<&str>) -> Id {
        let Some((first, mut rest)) = text.map(cut) else {
            return self.describe(Debug::Source, &[path]);
        };
        let first = self.string(first);
        let source = self.describe(Debug::Source, &[path, first]);
        while !rest.is_empty() {
            let (next, after) = cut(rest);
            let next = self.string(next);
            self.describe(Debug::SourceContinued, &[next]);
            rest = after;
        }
        source
    }

    /// Adds an instruction of the set among the declarations.
    pub(super) fn describe(&mut self, instruction: Debug, operands: &[Id]) -> Id {
        let head = self.debug_head(instruction);
        self.declarations.push_list(Op::ExtInst, head, operands);
        head[1]
    }

    /// The operands that each instruction of the set starts with.
    pub(super) fn debug_head(&mut self, instruction: Debug) -> [u32; 4] {
        [self.ty(TypeId::VOID), self.new_id(), self.debugger().set, instruction as u32]
    }

    pub(super) fn string(&mut self, text: &str) -> Id {
        let id = self.new_id();
        self.strings.push_text(Op::String, &[id], text, &[]);
        id
    }

    pub(super) fn name_string(&mut self, name: Symbol) -> Id {
        self.string(shortened(&self.module.names[name]))
    }

    /// A span's source, line and column, as ids.
    pub(super) fn debug_place(&mut self, span: Span) -> [Id; 3] {
        match self.lines.as_ref().and_then(|lines| lines.locate(span)) {
            Some([path, line, column]) => {
                [self.debugger().sources[&path], self.u32(line), self.u32(column)]
            }
            None => [self.debugger().root, self.u32(0), self.u32(0)],
        }
    }

    pub(super) fn describe_global(&mut self, id: Id, global: &Global) {
        if self.debugger.is_none() || global.span == Span::NONE {
            return;
        }
        let (name, ty) = (self.name_string(global.name), self.describe_type(global.ty));
        let [source, line, column] = self.debug_place(global.span);
        let (unit, flags) = (self.debugger().unit, self.u32(FLAG_IS_DEFINITION));
        self.describe(
            Debug::GlobalVariable,
            &[name, ty, source, line, column, unit, name, id, flags],
        );
    }
}
