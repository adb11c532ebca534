//! WGSL's operators on values, shared by the AST and the semantic module.

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `-e`
    Negate,
    /// `!e`
    Not,
    /// `~e`
    Complement,
}

impl UnaryOp {
    /// The operator as WGSL spells it.
    pub fn symbol(self) -> &'static str {
        match self {
            UnaryOp::Negate => "-",
            UnaryOp::Not => "!",
            UnaryOp::Complement => "~",
        }
    }
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Remainder,
    /// `<<`
    ShiftLeft,
    /// `>>`
    ShiftRight,
    /// `&`, on integers or booleans
    And,
    /// `|`, on integers or booleans
    Or,
    /// `^`
    Xor,
    /// `&&`, which skips its right side when the left is false
    LogicalAnd,
    /// `||`, which skips its right side when the left is true
    LogicalOr,
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterEqual,
}

impl BinaryOp {
    /// The operator as WGSL spells it.
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::Remainder => "%",
            BinaryOp::ShiftLeft => "<<",
            BinaryOp::ShiftRight => ">>",
            BinaryOp::And => "&",
            BinaryOp::Or => "|",
            BinaryOp::Xor => "^",
            BinaryOp::LogicalAnd => "&&",
            BinaryOp::LogicalOr => "||",
            BinaryOp::Equal => "==",
            BinaryOp::NotEqual => "!=",
            BinaryOp::Less => "<",
            BinaryOp::LessEqual => "<=",
            BinaryOp::Greater => ">",
            BinaryOp::GreaterEqual => ">=",
        }
    }

    /// Whether it is one of `==`, `!=`, `<`, `<=`, `>` and `>=`.
    #[inline]
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
    }

    /// Whether it is `<<` or `>>`.
    #[inline]
    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }

    /// Whether it is `/` or `%`.
    #[inline]
    pub fn is_division(self) -> bool {
        matches!(self, BinaryOp::Divide | BinaryOp::Remainder)
    }

    /// Whether it is `&`, `|` or `^`.
    #[inline]
    pub fn is_bitwise(self) -> bool {
        matches!(self, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
    }

    /// Whether it is `&&` or `||`.
    #[inline]
    pub fn is_short_circuit(self) -> bool {
        matches!(self, BinaryOp::LogicalAnd | BinaryOp::LogicalOr)
    }

    /// Whether an unparenthesised `inner` operation may be the left operand of this one.
    pub fn accepts_left(self, inner: BinaryOp) -> bool {
        let associates = !self.is_shift() && !self.is_comparison();
        let same_family = if self.is_bitwise() || self.is_short_circuit() {
            inner == self
        } else {
            inner.precedence() == self.precedence()
        };
        (associates && same_family) || self.accepts_right(inner)
    }

    /// Whether an unparenthesised `inner` operation may be the right operand of this one.
    pub fn accepts_right(self, inner: BinaryOp) -> bool {
        let takes_only_unary = self.is_shift() || self.is_bitwise();
        let is_unordered = inner.is_bitwise()
            || inner.is_short_circuit()
            || (inner.is_comparison() && self.is_comparison());
        !takes_only_unary && !is_unordered && inner.precedence() > self.precedence()
    }

    /// Higher binds tighter. This is C's order, of which WGSL allows only some pairs.
    #[inline]
    pub(crate) fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            LogicalOr => 0,
            LogicalAnd => 1,
            Or => 2,
            Xor => 3,
            And => 4,
            Equal | NotEqual => 5,
            Less | LessEqual | Greater | GreaterEqual => 6,
            ShiftLeft | ShiftRight => 7,
            Add | Subtract => 8,
            Multiply | Divide | Remainder => 9,
        }
    }
}
