//! The decisions that a market can leave to a script.

/// In the order in which a step asks them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Reluctance,
    Reserve,
    Appeal,
    Valuation,
    Bid,
    Mechanism,
}

impl Question {
    pub fn name(self) -> &'static str {
        match self {
            Self::Reluctance => "reluctance",
            Self::Reserve => "reserve",
            Self::Appeal => "appeal",
            Self::Valuation => "valuation",
            Self::Bid => "bid",
            Self::Mechanism => "mechanism",
        }
    }

    /// Whether it is about the offers, and not about the bidders.
    pub fn is_of_offers(self) -> bool {
        self <= Self::Appeal
    }
}
