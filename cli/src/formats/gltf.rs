//! glTF and GLB: the meshes of the default scene, where its nodes put them.

use super::{Soup, decoded_bytes, read_bytes};
use anyhow::{Context, Result, anyhow, bail, ensure};
use data_url::DataUrl;
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Document, Glb, Gltf, Node, Primitive, Semantic, buffer};
use keel::{Mat3, Position, Quat, Vec3};
use serde_json::Value;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

/// Extensions that change how a mesh is stored. The others change only its looks.
const PACKINGS: [&str; 4] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_mesh_quantization"];
const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const DAMAGED: &str = "the file is damaged: a mesh's data is not where the file says";

#[derive(Clone, Copy)]
struct Placement {
    linear: Mat3<f64>,
    translation: Position,
}

impl Placement {
    /// From a node's JSON, since the gltf crate rounds these to floats.
    fn of(node: &Value) -> Self {
        fn numbers<const N: usize>(list: &Value, default: [f64; N]) -> [f64; N] {
            std::array::from_fn(|index| list[index].as_f64().unwrap_or(default[index]))
        }
        if node["matrix"].is_array() {
            let matrix = numbers(&node["matrix"], [0.0; 16]);
            let [x, y, z, translation] = [0, 4, 8, 12].map(|at| Vec3::new(matrix[at], matrix[at + 1], matrix[at + 2]));
            return Self { linear: Mat3 { x, y, z }, translation };
        }
        let [x, y, z, w] = numbers(&node["rotation"], [0.0, 0.0, 0.0, 1.0]);
        let (turn, scale) = (Quat::new(x, y, z, w).normalized().to_matrix(), numbers(&node["scale"], [1.0; 3]));
        let linear = Mat3 { x: turn.x * scale[0], y: turn.y * scale[1], z: turn.z * scale[2] };
        Self { linear, translation: numbers(&node["translation"], [0.0; 3]).into() }
    }

    fn apply(&self, point: Position) -> Position {
        self.linear * point + self.translation
    }

    fn of_child(&self, child: Self) -> Self {
        Self { linear: self.linear * child.linear, translation: self.apply(child.translation) }
    }

    fn mirrors(&self) -> bool {
        self.linear.x.cross(self.linear.y).dot(self.linear.z) < 0.0
    }
}

pub fn read(path: &Path, bytes: &[u8]) -> Result<Soup> {
    // The gltf crate panics on some indices and lengths that are out of range.
    panic::catch_unwind(AssertUnwindSafe(|| read_scene(path, bytes))).unwrap_or_else(|_| bail!(DAMAGED))
}

fn read_scene(path: &Path, bytes: &[u8]) -> Result<Soup> {
    let (text, blob) = if bytes.starts_with(b"glTF") {
        let glb = Glb::from_slice(bytes).map_err(|_| anyhow!("it is cut short, or is not GLB of version 2"))?;
        (glb.json, glb.bin)
    } else {
        (decoded_bytes(bytes)?.into(), None)
    };
    let json: Value = serde_json::from_slice(&text)
        .map_err(|error| anyhow!("line {}, column {}: this is not glTF's JSON", error.line(), error.column()))?;
    let document = validated(&text)?;
    let buffers = document.buffers().map(|buffer| match buffer.source() {
        buffer::Source::Bin => blob.as_deref().map(<[u8]>::to_vec).context(DAMAGED),
        buffer::Source::Uri(uri) => read_buffer(path, uri),
    });
    let buffers = buffers.collect::<Result<Vec<_>>>()?;

    let scene = document.default_scene().or(document.scenes().next()).context("it has no scene")?;
    let (mut soup, root) = (Soup::new("glTF"), Placement::of(&Value::Null));
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, root)).collect();
    let mut is_placed = vec![false; document.nodes().len()];
    pending.reverse();
    while let Some((node, parent)) = pending.pop() {
        let number = node.index();
        ensure!(!std::mem::replace(&mut is_placed[number], true), "node {number} is in the scene twice");
        let placement = parent.of_child(Placement::of(&json["nodes"][number]));
        let first_child = pending.len();
        pending.extend(node.children().map(|child| (child, placement)));
        pending[first_child..].reverse();
        if let Some(kind) = unread_kind(&node, &json["nodes"][number]) {
            soup.unread.get_or_insert(format!("{kind} meshes, from node {number}"));
            continue;
        }
        // A skinned mesh is taken in its bind pose, on which its node has no effect.
        let placement = if node.skin().is_some() { root } else { placement };
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add_primitive(&mut soup, &primitive, &buffers, &placement)?;
        }
    }
    Ok(soup)
}

fn validated(text: &[u8]) -> Result<Document> {
    let parsed = Gltf::from_slice_without_validation(text).map_err(|_| anyhow!("it is JSON, but not glTF 2"))?;
    let mut root = parsed.document.into_json();
    if let Some(packing) = root.extensions_required.iter().find(|name| PACKINGS.contains(&name.as_str())) {
        bail!("its meshes are packed with {packing}, which is not read; export it without compression");
    }
    root.extensions_required.clear();
    root.textures.clear();
    root.materials.fill_with(Default::default);
    root.animations.clear();
    Document::from_json(root).map_err(|error| match error {
        gltf::Error::Validation(faults) => anyhow!("it is not valid glTF: {} is missing or wrong", faults[0].0),
        _ => anyhow!(DAMAGED),
    })
}

fn read_buffer(path: &Path, uri: &str) -> Result<Vec<u8>> {
    match DataUrl::process(uri) {
        Ok(data) => Ok(data.decode_to_vec().map_err(|_| anyhow!(DAMAGED))?.0),
        Err(_) => {
            let beside = path.with_file_name(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
            ensure!(beside.is_file(), "its data is in {}, and there is no such file", beside.display());
            read_bytes(&beside)
        }
    }
}

fn unread_kind(node: &Node, json: &Value) -> Option<&'static str> {
    let mesh = node.mesh()?;
    let is_morphed = node.weights().or(mesh.weights()).into_iter().flatten().any(|&weight| weight != 0.0);
    is_morphed.then_some("morphed").or(json["extensions"].get(INSTANCING).map(|_| "instanced"))
}

fn add_primitive(soup: &mut Soup, primitive: &Primitive, buffers: &[Vec<u8>], placement: &Placement) -> Result<()> {
    let positions = primitive.get(&Semantic::Positions).context(DAMAGED)?;
    ensure!((positions.data_type(), positions.dimensions()) == (DataType::F32, Dimensions::Vec3), DAMAGED);
    // A sparse accessor could claim any count.
    let bytes: usize = buffers.iter().map(Vec::len).sum();
    ensure!(primitive.indices().iter().chain([&positions]).all(|accessor| accessor.count() <= bytes), DAMAGED);
    let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
    let first = soup.vertices.len() as u32;
    let placed = reader.read_positions().context(DAMAGED)?.map(|point| placement.apply(Vec3::from(point).to_f64()));
    soup.vertices.extend(placed);
    let indices: Vec<_> = match primitive.indices() {
        Some(_) => {
            reader.read_indices().context(DAMAGED)?.into_u32().map(|index| first.saturating_add(index)).collect()
        }
        None => (first..soup.vertices.len() as u32).collect(),
    };
    for last in 2..indices.len() {
        let [a, b, c] = match primitive.mode() {
            Mode::Triangles if last % 3 == 2 => [last - 2, last - 1, last],
            Mode::TriangleStrip => [last - 2 + last % 2, last - 1 - last % 2, last],
            Mode::TriangleFan => [0, last - 1, last],
            _ => continue,
        };
        soup.add_polygon(&if placement.mirrors() { [c, b, a] } else { [a, b, c] }.map(|place| indices[place]))?;
    }
    Ok(())
}
