//! Mesh files, as exporters and editors write them.

use crate::meshes::Mesh;
use crate::program::{Folder, assert_figures, assert_point, utf16};
use keel::Position;
use serde_json::{Value, json};

fn far_barge() -> Mesh {
    Mesh::barge().moved(|at| at + Position::new(500_000.1, 0.0, 5_400_000.3))
}

fn text_stl(mesh: &Mesh) -> String {
    let facet = |corners: [Position; 3]| {
        let vertices = corners.map(|at| format!("   vertex {:e} {:e} {:e}\n", at.x, at.y, at.z)).concat();
        format!(" facet normal 0 0 0\n  outer loop\n{vertices}  endloop\n endfacet\n")
    };
    format!("solid\n{}endsolid\n", String::from_iter(mesh.triangles().into_iter().map(facet)))
}

fn ply_header(mesh: &Mesh, format: &str, kind: &str) -> String {
    let (vertices, faces) = (mesh.0.concat().len(), mesh.0.len());
    let properties = ["x", "y", "z"].map(|axis| format!("property {kind} {axis}\n")).concat();
    format!(
        "ply\nformat {format} 1.0\ncomment a test\nelement vertex {vertices}\n{properties}property uchar red\n\
         element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

/// A unit cube's triangles in one buffer, and a scene of `nodes` whose root is the first.
fn gltf(nodes: Value) -> (Value, Vec<u8>) {
    let corners = Mesh::cuboid([0.0; 3], [1.0; 3]).triangles().concat();
    let positions = corners.iter().flat_map(|corner| corner.to_f32().to_array()).flat_map(f32::to_le_bytes);
    let document = json!({
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_texture_transform"],
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]},
            {"bufferView": 0, "byteOffset": 432, "componentType": 5121, "count": 36, "type": "SCALAR"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 468}],
        "buffers": [{"byteLength": 468}]
    });
    (document, positions.chain(0..36).collect())
}

fn glb(document: &Value, buffer: &[u8]) -> Vec<u8> {
    let text = document.to_string();
    let text = format!("{text:width$}", width = text.len().next_multiple_of(4));
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + buffer.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), text.as_bytes(), &word(buffer.len()), b"BIN\0", buffer].concat()
}

#[test]
fn ordinary_variants_of_an_obj_file_give_the_same_answers() {
    let folder = Folder::new();
    let (clean, text) = (folder.json("info overlapping_parts.obj"), folder.text("overlapping_parts.obj"));
    let each = |start: &str, change: &dyn Fn(&str) -> String| -> String {
        text.lines().map(|line| if line.starts_with(start) { change(line) } else { line.to_owned() } + "\n").collect()
    };
    let variants = [
        format!("\u{FEFF}{}", text.replace("o Part0\n", "")),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " # a remark\n\n\t"),
        text.replace(' ', " \t"),
        text.replace(" 2.0", " \\\r\n2.0"),
        text.replace("10.000000", "+1e1"),
        text.trim_end().to_uppercase(),
        format!("A barge\nmtllib absent.mtl\nusemtl\ng\ns off\nvt 0\nvn nan nan nan\n{text}v 1e9 0 0\nl 1 17\np 2\n"),
        each("v ", &|line| format!("{line} 0.5")),
        each("v ", &|line| format!("{line} 1 0.5 0 1")),
        each("f ", &|line| format!("{line} ").replace(' ', "/7/-9 ").replacen("/7/-9", "", 1)),
    ];
    let latin = [b"o caf\xE9\n", text.as_bytes()].concat();
    for variant in variants.map(String::into_bytes).into_iter().chain([utf16(&text), latin]) {
        assert_eq!(
            folder.write("HULL.OBJ", &variant).json("info HULL.OBJ"),
            clean,
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn a_concave_polygon_keeps_its_outline_from_any_corner() {
    let mut comb =
        [[0, 0], [5, 0], [5, 3], [4, 3], [4, 1], [3, 1], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3], [0, 2]];
    for _ in 0..comb.len() {
        comb.rotate_left(1);
        let folder = Folder::with("comb.obj", Mesh::prism(&comb.map(|corner| corner.map(f64::from)), 2.0).obj());
        let figures = [("volume", 22.0), ("area", 22.0 + 48.0), ("flipped_triangles", 0.0), ("holes", 0.0)];
        assert_figures(&folder.json("info comb.obj"), &figures);
        let hits = folder.feed("raycast comb.obj --format json", "1.5 2 9 0 0 -1\n2.5 2 9 0 0 -1").lines();
        assert!(hits[0]["distance"].is_null() && hits[1]["distance"] == 7);
    }
}

#[test]
fn stl_and_ply_keep_their_digits_at_map_coordinates() {
    let (folder, mesh) = (Folder::new(), far_barge().moved(|at| Position { z: 1.01 * at.z, ..at }));
    let (stl, corners) = (text_stl(&mesh), mesh.0.concat());
    let vertices = String::from_iter(corners.iter().map(|at| format!("{} {} {} 255\n", at.x, at.y, at.z)));
    let faces = String::from_iter((0..24).step_by(4).map(|i| format!("4 {i} {} {} {}\n", i + 1, i + 2, i + 3)));
    let ply = ply_header(&mesh, "ascii", "float") + &vertices + &faces;
    let mut binary = ply_header(&mesh, "binary_big_endian", "double").into_bytes();
    corners.iter().for_each(|at| binary.extend(at.to_array().map(f64::to_be_bytes).concat().into_iter().chain([255])));
    (0..6).for_each(|face| binary.extend([4].into_iter().chain((4 * face..4 * face + 4).flat_map(i32::to_be_bytes))));
    for (name, bytes) in [
        ("a.stl", stl.clone().into_bytes()),
        ("b.STL", format!("\u{FEFF}{}", stl.to_uppercase().replace('\n', "\r\n")).into_bytes()),
        ("c.stl", utf16(&stl)),
        ("d.ply", ply.clone().into_bytes()),
        ("e.ply", format!("\u{FEFF}{}\r\n", ply.replace('\n', "\r\n\r\n")).into_bytes()),
        ("f.ply", utf16(&ply.replace('\n', "\r"))),
        ("g.ply", binary),
    ] {
        assert_figures(&folder.write(name, bytes).json(&format!("info {name}")), &[("volume", 40.4)]);
    }
}

#[test]
fn stl_may_have_several_solids_or_a_misleading_title() {
    let folder = Folder::with("two.stl", text_stl(&Mesh::barge()) + &text_stl(&Mesh::cuboid([20.0; 3], [21.0; 3])));
    assert_figures(&folder.json("info two.stl"), &[("volume", 41.0)]);
    let mut binary = folder.read("barge_binary.stl");
    binary[..80].copy_from_slice(format!("{:80}", "solid barge\n").as_bytes());
    assert_figures(&folder.write("titled.stl", &binary).json("info titled.stl"), &[("volume", 40.0)]);
    for (facet, corner) in far_barge().triangles().iter().enumerate() {
        let floats = corner.iter().flat_map(|at| at.to_f32().to_array()).flat_map(f32::to_le_bytes);
        binary.splice(96 + 50 * facet..132 + 50 * facet, floats);
    }
    folder.write("far.stl", binary).keel("info far.stl").warns_of("32-bit floats far from its origin");
}

#[test]
fn gltf_nodes_place_their_meshes() {
    let half = 0.5f64.sqrt();
    let (mut document, buffer) = gltf(json!([
        {"translation": [500_000.1, 0, 5_400_000.3], "rotation": [0, half, 0, half], "children": [1, 2]},
        {"mesh": 0, "scale": [-2, 1, 3]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 4, 0, 1]},
        {"mesh": 0, "name": "in no scene"}
    ]));
    let folder = Folder::with("a.glb", glb(&document, &buffer));
    document["buffers"][0]["uri"] = "the%20data.bin".into();
    folder.write("the data.bin", &buffer).write("b.gltf", document.to_string());
    let escaped = String::from_iter(buffer.iter().map(|byte| format!("%{byte:02X}")));
    document["buffers"][0]["uri"] = format!("data:application/octet-stream,{escaped}").into();
    folder.write("c.gltf", format!("\u{FEFF}{document}"));
    for name in ["a.glb", "b.gltf", "c.gltf"] {
        let info = folder.json(&format!("info {name}"));
        assert_figures(&info, &[("volume", 7.0), ("parts", 2.0), ("flipped_triangles", 0.0)]);
        assert_point(&info["min"], [500_000.1, 0.0, 5_399_999.3]);
        assert_point(&info["max"], [500_003.1, 5.0, 5_400_002.3]);
    }
}

#[test]
fn gltf_strips_and_fans_keep_their_fronts() {
    // The indices are of the first side's two triangles, which face toward negative x.
    for (mode, indices) in [(5, [1, 2, 0, 5]), (6, [0, 1, 2, 5])] {
        let (mut document, mut buffer) = gltf(json!([{"mesh": 0}]));
        (document["meshes"][0]["primitives"][0]["mode"], document["accessors"][1]["count"]) = (mode.into(), 4.into());
        buffer[432..436].copy_from_slice(&indices);
        let rays = "-1 0.2 0.8 1 0 0\n-1 0.8 0.2 1 0 0";
        let hits = Folder::with("a.glb", glb(&document, &buffer))
            .feed("raycast a.glb --front-only --format json", rays)
            .lines();
        assert_eq!([&hits[0]["distance"], &hits[1]["distance"]], [1, 1]);
    }
}

#[test]
fn gltf_that_cannot_be_read_says_why() {
    let folder = Folder::new();
    for (path, value, words) in [
        ("/extensionsRequired/0", json!("KHR_draco_mesh_compression"), "packed with KHR_draco_mesh_compression"),
        ("/nodes/0", json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {}}}), "instanced meshes"),
        ("/nodes/0", json!({"mesh": 0, "weights": [0.5]}), "morphed meshes"),
        ("/nodes/0", json!({"mesh": 0, "children": [0]}), "node 0 is in the scene twice"),
        ("/nodes/0/mesh", json!(3), "nodes[0].mesh is missing or wrong"),
        ("/buffers/0", json!({"byteLength": 468, "uri": "absent.bin"}), "absent.bin, and there is no such file"),
        ("/accessors/0/count", json!(4000), "damaged"),
        ("/accessors/0/count", json!(30), "a face names vertex 30"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "damaged"),
    ] {
        let (mut document, buffer) = gltf(json!([{"mesh": 0}]));
        *document.pointer_mut(path).unwrap() = value;
        folder.write("a.glb", glb(&document, &buffer)).keel("info a.glb").fails_with(words);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let folder = Folder::new();
    let (triangle, ply, stl) = ("v 0 0 0\nv 1 0 0\nv 0 1 0\n", folder.text("barge.ply"), folder.text("barge_text.stl"));
    for (name, text, words) in [
        ("a.obj", String::new(), "a.obj: the file is empty"),
        ("a.obj", format!("v-1 0 0\n{triangle}f 1 2 3"), "line 1: blanks must part"),
        ("a.obj", triangle.to_owned(), "it has no faces"),
        ("a.obj", "# a\r\n\r\nv 1,5 2 3\r\n".to_owned(), "line 3: a vertex needs three finite numbers, with a point"),
        ("a.obj", format!("{triangle}f 1 2 x\n"), "line 4: a face's corners must be whole numbers: 'f 1 2 x'"),
        ("a.obj", format!("{triangle}f 1 2 4\n"), "a vertex that the file does not have"),
        ("a.obj", format!("{triangle}f 0 1 2\n"), "they count from 1"),
        ("a.obj", format!("{triangle}v nan 0 0\nf 1 2 4\n"), "not finite"),
        ("a.obj", format!("{triangle}v 1e300 0 0\nf 1 3 4\n"), "must be from 0.01 mm to 1,000 km"),
        ("a.obj", format!("{triangle}v 2 0 0\nf 1 2 4\n"), "none of its triangles has any area"),
        ("a.obj", "v 1 \x1B[2J 3\n".to_owned(), "'v 1 \u{FFFD}[2J 3'"),
        ("a.fbx", triangle.to_owned(), "its name must end in .obj"),
        ("a.stl", stl[..stl.len() / 2].rsplit_once('\n').unwrap().0.to_owned(), "cut short"),
        ("a.stl", stl.replacen("vertex 0.0", "vertex 0,0", 1), "line 4: a vertex needs"),
        ("a.stl", triangle.to_owned(), "line 1: this is not STL"),
        ("a.ply", ply.replace("face 6", "face 7"), "cut short"),
        ("a.ply", ply.replace("face 6", "face 5"), "goes on past"),
        ("a.ply", ply.replace("4 1 5 7 3", "4 1 5 7 8"), "a face names vertex 8"),
        ("a.ply", ply.replace("10.0", "\n10,0"), "line 15: the values are not those"),
        ("a.gltf", "{\n\"asset\": ".to_owned(), "line 2"),
    ] {
        folder.write(name, text).keel(&format!("info {name}")).fails_with(words);
    }
    let cut = &folder.read("barge_binary.stl")[..400];
    folder.write("cut.stl", cut).keel("info cut.stl").fails_with("counts 12 triangles, and it has 6");
    folder.keel("info absent.obj").fails_with("cannot read absent.obj");
}
