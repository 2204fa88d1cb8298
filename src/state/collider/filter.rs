//! Which colliders meet, as far as their own settings and the layer matrix decide.

/// The number of layers.
pub const LAYERS: u32 = 64;

/// Decides what a collider meets. In order: a shared group, then exclusions, then inclusions, then the layer matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// From 0 to 63.
    pub layer: u32,
    /// Colliders that share a negative group never meet, and those that share a positive one always do.
    pub group: i32,
    /// A bit for each layer that it meets even where the matrix says no.
    pub include_layers: u64,
    /// A bit for each layer that it never meets.
    pub exclude_layers: u64,
    /// For the filter shader and for queries.
    pub data: [u32; 4],
}

impl Filter {
    #[inline(always)]
    pub(crate) fn layer_bit(&self) -> u64 {
        1 << self.layer
    }
}

/// Which layers meet. It is symmetric.
#[derive(Clone, Debug)]
pub(crate) struct LayerMatrix([u64; LAYERS as usize]);

impl Default for LayerMatrix {
    fn default() -> Self {
        Self([!0; LAYERS as usize])
    }
}

impl LayerMatrix {
    pub fn row(&self, layer: u32) -> u64 {
        self.0[layer as usize]
    }

    pub fn set_row(&mut self, layer: u32, meets: u64) {
        for (other, row) in self.0.iter_mut().enumerate() {
            *row = *row & !(1 << layer) | (meets >> other & 1) << layer;
        }
        self.0[layer as usize] = meets;
    }

    /// What keeps the two apart, if anything.
    #[inline]
    pub fn objection(&self, a: &Filter, b: &Filter) -> Option<FilterReason> {
        if a.group != 0 && a.group == b.group {
            return (a.group < 0).then_some(FilterReason::Group);
        }
        if a.exclude_layers & b.layer_bit() | b.exclude_layers & a.layer_bit() != 0 {
            return Some(FilterReason::Excluded);
        }
        let wanted = (self.row(a.layer) | a.include_layers) & b.layer_bit() | b.include_layers & a.layer_bit();
        (wanted == 0).then_some(FilterReason::Matrix)
    }
}

/// Why two colliders do not meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilterReason {
    SameBody,
    /// Solid colliders need a dynamic body between them, and a trigger one that is not static.
    NeitherMoves,
    Group,
    Excluded,
    Matrix,
    Ignored,
    Jointed,
}
