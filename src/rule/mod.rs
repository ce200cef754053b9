//! Rules: what a neighbourhood does to its cell, and on which grid.

mod table;
mod topology;

pub(crate) use table::Table;
pub(crate) use topology::{Edges, Topology};

/// A two-state rule on the 3 x 3 neighbourhood, with an optional bounded grid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    table: Table,
    topology: Option<Topology>,
}

impl Rule {
    /// Conway's Life, B3/S23, on the infinite plane.
    pub fn life() -> Rule {
        Rule::from_parts(Table::totalistic(1 << 3, 1 << 2 | 1 << 3), None)
    }

    pub(crate) fn from_parts(table: Table, topology: Option<Topology>) -> Rule {
        Rule { table, topology }
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn topology(&self) -> Option<Topology> {
        self.topology
    }
}

impl Default for Rule {
    fn default() -> Rule {
        Rule::life()
    }
}

impl std::str::FromStr for Rule {
    type Err = crate::Error;
    fn from_str(text: &str) -> crate::Result<Rule> {
        let (b, s) = text.split_once('/').ok_or_else(|| crate::Error::Invalid(format!("bad rule {text}")))?;
        let counts = |part: &str| part.chars().filter_map(|c| c.to_digit(9)).fold(0, |all, n| all | 1 << n);
        Ok(Rule::from_parts(Table::totalistic(counts(b), counts(s)), None))
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (b, s) = self.table.as_totalistic().unwrap_or_default();
        let digits = |set: u16| (0..9).filter(|n| set >> n & 1 == 1).map(|n| n.to_string()).collect::<String>();
        write!(f, "B{}/S{}", digits(b), digits(s))
    }
}
