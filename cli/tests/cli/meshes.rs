//! Meshes whose figures follow from formulas.

use keel::Position;

/// Counter-clockwise from outside: the sides at low and high x, then y, then z.
const BOX_FACES: [[usize; 4]; 6] = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
pub const BOTTOM: usize = 2;
pub const TOP: usize = 3;

/// Polygons, which share no vertices.
#[derive(Clone)]
pub struct Mesh(pub Vec<Vec<Position>>);

impl Mesh {
    pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Self {
        let corner =
            |index: usize| [0, 1, 2].map(|axis| if index >> (2 - axis) & 1 == 0 { min[axis] } else { max[axis] });
        Self(BOX_FACES.map(|face| face.map(|index| corner(index).into()).into()).into())
    }

    /// 10 m long, 2 m high and 2 m wide.
    pub fn barge() -> Self {
        Self::cuboid([0.0, 0.0, -1.0], [10.0, 2.0, 1.0])
    }

    /// An outline in x and y, counter-clockwise, drawn out along z. Each end is one polygon.
    pub fn prism(outline: &[[f64; 2]], length: f64) -> Self {
        let at = |index: usize, z: f64| {
            Position::new(outline[index % outline.len()][0], outline[index % outline.len()][1], z)
        };
        let corners = 0..outline.len();
        let sides = corners.clone().map(|i| vec![at(i, 0.0), at(i + 1, 0.0), at(i + 1, length), at(i, length)]);
        let ends = [corners.clone().rev().map(|i| at(i, 0.0)).collect(), corners.map(|i| at(i, length)).collect()];
        Self(sides.chain(ends).collect())
    }

    /// Triangles over the unit square.
    pub fn sheet(cells: u32, place: impl Fn(f64, f64) -> [f64; 3]) -> Self {
        let at = |[u, v]: [u32; 2]| place(f64::from(u) / f64::from(cells), f64::from(v) / f64::from(cells)).into();
        let halves = |[u, v]: [u32; 2]| [[[u, v], [u, v + 1], [u + 1, v + 1]], [[u, v], [u + 1, v + 1], [u + 1, v]]];
        Self(
            (0..cells * cells)
                .flat_map(|cell| halves([cell / cells, cell % cells]))
                .map(|half| half.map(at).into())
                .collect(),
        )
    }

    pub fn and(self, other: Self) -> Self {
        Self([self.0, other.0].concat())
    }

    pub fn without(mut self, face: usize) -> Self {
        self.0.remove(face);
        self
    }

    pub fn inside_out(mut self) -> Self {
        self.0.iter_mut().for_each(|polygon| polygon.reverse());
        self
    }

    pub fn moved(mut self, to: impl Fn(Position) -> Position) -> Self {
        self.0.iter_mut().flatten().for_each(|corner| *corner = to(*corner));
        self
    }

    /// Its polygons must be convex.
    pub fn triangles(&self) -> Vec<[Position; 3]> {
        self.0.iter().flat_map(|face| (2..face.len()).map(|last| [face[0], face[last - 1], face[last]])).collect()
    }

    pub fn obj(&self) -> String {
        let face = |corners: &Vec<Position>| {
            let vertices = corners.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
            let indices = (1..=corners.len()).rev().map(|back| format!(" -{back}"));
            format!("{}f{}\n", String::from_iter(vertices), String::from_iter(indices))
        };
        self.0.iter().map(face).collect()
    }
}

/// Points that fill the unit cube evenly.
pub fn scattered(count: u32) -> impl Iterator<Item = Position> {
    const STEPS: [f64; 3] = [0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902];
    (1..=count).map(|number| STEPS.map(|step| (f64::from(number) * step).fract()).into())
}
