//! What cooking tells of a mesh.

/// What cooking found in a mesh. Edges are counted after welding. None of it stops the mesh from working.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshReport {
    /// Those that were kept.
    pub triangles: u32,
    /// Vertices that were merged into others.
    pub welded_vertices: u32,
    /// Triangles that were dropped because two corners are one vertex.
    pub degenerate_triangles: u32,
    /// Triangles too narrow to have a normal. Rays hit them, but they make no contacts.
    pub slivers: u32,
    /// Edges of one triangle.
    pub open_edges: u32,
    /// Edges of more than two triangles.
    pub non_manifold_edges: u32,
    /// Edges between two triangles that face opposite ways.
    pub inverted_edges: u32,
    /// Whether the mesh encloses a volume, and so has mass properties.
    pub is_closed: bool,
    /// Whether it is closed and its fronts face inward.
    pub is_inside_out: bool,
    /// The memory that it holds, which its scaled copies share.
    pub bytes: usize,
}
