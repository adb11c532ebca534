//! The specification's behaviours: the ways in which a statement can end.

use bitflags::bitflags;

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Behavior: u8 {
        const NEXT = 1 << 0;
        const RETURN = 1 << 1;
        const BREAK = 1 << 2;
        const CONTINUE = 1 << 3;
    }
}

impl Behavior {
    /// The behaviour of this statement followed by another.
    #[inline]
    pub fn then(self, next: Behavior) -> Behavior {
        if self.contains(Behavior::NEXT) { (self - Behavior::NEXT) | next } else { self }
    }

    /// The behaviour of a `switch` whose cases, together, have this one.
    pub fn of_switch(self) -> Behavior {
        if self.contains(Behavior::BREAK) {
            (self - Behavior::BREAK) | Behavior::NEXT
        } else {
            self
        }
    }

    /// The behaviour of a loop whose body has this one. It is empty if the loop never ends.
    pub fn of_loop(self, has_break_if: bool) -> Behavior {
        let ends = self.contains(Behavior::BREAK) || (has_break_if && self != Behavior::RETURN);
        (self & Behavior::RETURN) | if ends { Behavior::NEXT } else { Behavior::empty() }
    }
}
