//! What files, engines, pictures and height maps exchange.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::tree::Tree;
use crate::{Bounds, Cell, CellSet, Error, Rect, Result, Rule};

/// Cells with their rule, generation and comments.
///
/// The cells are a shared quadtree, so a clone is cheap and a pattern of 10^30 cells can be loaded,
/// measured, drawn and saved without being expanded.
///
/// ```
/// use sparselife::Pattern;
///
/// let blinker = Pattern::from_iter([(0, 0), (1, 0), (2, 0)]).with_rule("B36/S23".parse()?);
/// assert_eq!(blinker.population(), 3u8.into());
/// assert!(blinker.contains((2, 0)));
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Pattern {
    tree: Arc<Tree>,
    rule: Rule,
    generation: BigUint,
    comments: Vec<String>,
}

impl Pattern {
    /// The most cells that [`to_cell_set`](Self::to_cell_set) will list.
    const MAX_LISTED_CELLS: usize = 1 << 28;

    /// No cells, under Conway's rule, at generation 0.
    pub fn new() -> Pattern {
        Pattern::default()
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(crate) fn shared_tree(&self) -> Arc<Tree> {
        Arc::clone(&self.tree)
    }

    pub(crate) fn with_tree(self, tree: impl Into<Arc<Tree>>) -> Pattern {
        Pattern { tree: tree.into(), ..self }
    }

    /// The same cells under another rule.
    pub fn with_rule(self, rule: Rule) -> Pattern {
        Pattern { rule, ..self }
    }

    /// The same cells, counted as another generation.
    pub fn with_generation(self, generation: BigUint) -> Pattern {
        Pattern { generation, ..self }
    }

    /// The same cells with these comments in place of the old ones.
    pub fn with_comments(self, comments: impl IntoIterator<Item = impl Into<String>>) -> Pattern {
        Pattern { comments: comments.into_iter().map(Into::into).collect(), ..self }
    }

    /// The rule under which the pattern evolves.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The comments, a line each.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.tree.population()
    }

    /// Whether no cell lives.
    pub fn is_empty(&self) -> bool {
        self.tree.root().is_empty()
    }

    /// The smallest box around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.tree.bounds()
    }

    /// Whether the cell lives.
    pub fn contains(&self, cell: impl Into<Cell>) -> bool {
        self.tree.contains(cell.into())
    }

    /// The live cells, lazily and in no particular order. Fails if any lies beyond `i64`.
    pub fn cells(&self) -> Result<impl Iterator<Item = Cell> + '_> {
        self.bounds().as_ref().map(Bounds::to_rect).transpose()?;
        Ok(self.cells_in(Rect::PLANE))
    }

    /// The live cells inside `region`, lazily and in no particular order.
    pub fn cells_in(&self, region: Rect) -> impl Iterator<Item = Cell> + '_ {
        self.tree.cells(region)
    }

    /// The live cells as a set. Fails if any lies beyond `i64`, or if there are more than 2^28.
    pub fn to_cell_set(&self) -> Result<CellSet> {
        let population = self.population();
        if population.to_usize().is_none_or(|cells| cells > Pattern::MAX_LISTED_CELLS) {
            return Err(Error::TooLarge(format!("{population} cells are too many for a cell set; the limit is 2^28")));
        }
        Ok(self.cells()?.collect())
    }
}

impl<C: Into<Cell>> FromIterator<C> for Pattern {
    fn from_iter<I: IntoIterator<Item = C>>(cells: I) -> Pattern {
        Pattern::new().with_tree(Tree::from_iter(cells.into_iter().map(Into::into)))
    }
}

impl From<&CellSet> for Pattern {
    fn from(cells: &CellSet) -> Pattern {
        cells.iter().collect()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("population", &self.population())
            .field("bounds", &self.bounds())
            .field("rule", &format_args!("{}", self.rule))
            .field("generation", &self.generation)
            .field("comments", &self.comments)
            .finish()
    }
}
