#[test]
fn the_committed_header_is_the_generated_one() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/keel.h"));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/keel.h");
    if std::env::var_os("KEEL_UPDATE_HEADER").is_some() {
        std::fs::write(path, generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "include/keel.h is stale: run `make header`");
}
