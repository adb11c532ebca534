//! What a transform needs of a module, and what it leaves true.

use bitflags::bitflags;

use crate::sem::{AddressSpace, Module, Span, Traits, Type};
use crate::{Diagnostic, Result};

bitflags! {
    /// What may be true of a module on its way through a [`Pipeline`](crate::Pipeline).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Guarantees: u16 {
        /// No size depends on an override.
        const FIXED_SIZES = 1 << 0;
        /// Each view of a `buffer` has an aligned offset and a size.
        const CHECKED_VIEWS = 1 << 1;
        /// Each access to a storage buffer names its variable.
        const NAMED_BUFFERS = 1 << 2;
        /// Some indices have become offsets into arrays of words.
        const WORD_OFFSETS = 1 << 3;
        /// Inputs and outputs have their final order.
        const ARRANGED_IO = 1 << 4;
        /// The host's values are in one block.
        const PACKED_IMMEDIATES = 1 << 5;
        /// Operands may run in any order.
        const SEQUENCED = 1 << 6;
        /// Each loop is one of C's.
        const C_LOOPS = 1 << 7;
    }
}

/// Where a transform belongs among the others. A [`Pipeline`](crate::Pipeline) refuses an order
/// that breaks it. The default asks nothing and promises nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Contract {
    needs: Guarantees,
    precedes: Guarantees,
    leaves: Guarantees,
}

impl Contract {
    /// The transform relies on these.
    pub fn needs(self, needs: Guarantees) -> Contract {
        Contract { needs, ..self }
    }

    /// The transform must run before any that leaves one of these, which it would undo or miss.
    pub fn precedes(self, precedes: Guarantees) -> Contract {
        Contract { precedes, ..self }
    }

    /// These hold after the transform.
    pub fn leaves(self, leaves: Guarantees) -> Contract {
        Contract { leaves, ..self }
    }

    /// The contract of a transform that adds ordinary code, as most do.
    pub(crate) fn adds_code() -> Contract {
        Contract::default().precedes(Guarantees::SEQUENCED | Guarantees::C_LOOPS)
    }

    /// The transform must also run before any that leaves one of these.
    pub(crate) fn and_precedes(self, more: Guarantees) -> Contract {
        self.precedes(self.precedes | more)
    }

    /// What holds after the transform `name`, if it may run on a module of which `before` holds.
    #[inline]
    pub(crate) fn admit(
        self,
        name: &str,
        module: &Module,
        before: Guarantees,
    ) -> Result<Guarantees> {
        if self.precedes.intersects(before) || !before.contains(self.needs) {
            self.check_order(name, module, before)?;
        }
        Ok(before | self.leaves)
    }

    fn check_order(self, name: &str, module: &Module, before: Guarantees) -> Result {
        let refuse = |problem: &str, guarantee: Guarantees| {
            let message = format!("`{name}` {problem} `{}`", source_of(guarantee));
            Err(Diagnostic::error(Span::NONE, message))
        };
        if let Some(early) = (self.precedes & before).iter().next() {
            return refuse("must come before", early);
        }
        match (self.needs - before).iter().find(|&need| !holds_anyway(module, need)) {
            Some(missing) => refuse("must come after", missing),
            None => Ok(()),
        }
    }
}

/// Whether a module has nothing that the transform which gives `guarantee` would change.
fn holds_anyway(module: &Module, guarantee: Guarantees) -> bool {
    let mut globals = module.globals.values();
    match guarantee {
        Guarantees::FIXED_SIZES => {
            let mut entry_points = module.functions.values().filter_map(|f| f.entry_point);
            entry_points.all(|entry_point| entry_point.fixed_workgroup_size().is_some())
                && globals.all(|global| {
                    global.space != AddressSpace::Workgroup
                        || module.types.has(global.ty, Traits::CREATION_FIXED)
                })
        }
        Guarantees::CHECKED_VIEWS => {
            globals.all(|global| !matches!(module.types.get(global.ty), Type::Buffer(_)))
        }
        Guarantees::NAMED_BUFFERS => (module.functions.values())
            .flat_map(|function| function.locals.values())
            .all(|local| local.ty.space() != Some(AddressSpace::Storage)),
        _ => false,
    }
}

fn source_of(guarantee: Guarantees) -> &'static str {
    const SOURCES: [&str; Guarantees::all().bits().count_ones() as usize] = [
        "substitute_overrides",
        "check_buffer_views",
        "specialize_pointer_parameters",
        "decompose_buffers",
        "arrange_shader_io",
        "pack_immediates",
        "sequence_expressions",
        "simplify_loops",
    ];
    SOURCES[guarantee.bits().trailing_zeros() as usize]
}
