//! Tables of rays, as people and spreadsheets write them.

use crate::program::{Folder, utf16};
use std::io::{BufRead, BufReader, Write};

const CAST: &str = "raycast barge.ply --format csv";
const CLEAN: &str = "1.5 5 0.25 0 -1 0\n-3 1 0 1 0.125 0\n0 9 0 0 1 0\n";

#[test]
fn ordinary_variants_give_the_same_answers() {
    let folder = Folder::new();
    let (clean, commas) = (folder.feed(CAST, CLEAN).out, CLEAN.replace(' ', ","));
    assert_eq!(clean.lines().count(), 4);
    let variants = [
        CLEAN.replace(' ', "\t"),
        CLEAN.replace(' ', "  \t "),
        CLEAN.replace(' ', ";"),
        CLEAN.replace(' ', " , "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  # a remark; with, marks\n\n"),
        CLEAN.replacen(' ', ",", 5),
        CLEAN.replace("1.5", "+15E-1").replace("0.25", ".25"),
        CLEAN.trim_end().to_owned(),
        commas.replace('\n', ",,\n,,,,,,,\n"),
        commas.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        format!("\u{FEFF}ox,oy,oz,dx,dy,dz\n{commas}"),
        format!("# rays\n\nSurvey of dock 4\n\nA B C D E F\n{CLEAN}// the end\n"),
        format!("sep=;\n{}", CLEAN.replace(' ', ";")),
        "Dir X,Dir Y,Dir Z,name,Origin X (m),Origin Y (m),Origin Z (m)\n\
         0,-1,0,\"a \"\"x\"\", b\",1.5,5,0.25\n1,0.125,0,7,-3,1,0\n0,1,0,,0,9,0"
            .to_owned(),
        "name\torigin x\torigin y\torigin z\tdx\tdy\tdz\n\
         fore deck\t1.5\t5\t0.25\t0\t-1\t0\nB 2\t-3\t1\t0\t1\t0.125\t0\n\t0\t9\t0\t0\t1\t0"
            .to_owned(),
    ];
    for variant in variants.map(String::into_bytes).into_iter().chain([utf16(&CLEAN.replace(' ', "\t"))]) {
        let (piped, named) =
            (folder.feed(CAST, &variant), folder.write("rays", &variant).keel(&format!("{CAST} rays")));
        assert!(piped.out == clean && named.out == clean, "{:?}: {}", String::from_utf8_lossy(&variant), piped.err);
        assert_eq!([piped.status, named.status], [Some(0); 2]);
    }
}

#[test]
fn a_bad_line_is_named_after_those_before_it_are_answered() {
    let folder = Folder::new();
    for (line, words) in [
        ("0 5 0 0 -1", "a row needs 6 numbers, ox oy oz dx dy dz, and this has 5"),
        ("0 5 0 0 -1 0 7", "a row needs 6 numbers, ox oy oz dx dy dz, and this has 7"),
        ("0 5 O 0 -1 0", "'O' is not a finite number"),
        ("nan 5 0 0 -1 0", "'nan' is not a finite number"),
        ("#DIV/0!,5,0,0,-1,0", "'#DIV/0!' is not a finite number"),
        ("0,5,,0,-1,0", "a value is missing"),
        ("0,5;5,0;0,1;0,0;-1,0;0,0", "its commas may be decimal commas"),
        ("0,5 5,0 0,1 0 -1 0", "its commas may be decimal commas"),
        ("0 5 0 0 0 0", "the direction is zero"),
        ("1e12 5 0 0 1 0", "the position is over 1e9 m"),
        ("0\0 \x005\0", "this is not text"),
    ] {
        folder.feed(CAST, format!("{line}\n{CLEAN}")).fails_with(&format!("line 1: {words}"));
        let later = folder.feed(CAST, format!("# rays\r\n{CLEAN}\n{line}\n{CLEAN}"));
        later.fails_with(&format!("line 6: {words}"));
        assert_eq!(later.out.lines().count(), 4);
    }
    folder.feed(CAST, "no rays here").fails_with("line 1: 'no' is not");
    folder.feed(CAST, "1 ".repeat(1 << 20)).fails_with("over 1 MiB");
    folder.keel(&format!("{CAST} absent.txt")).fails_with("cannot read absent.txt");
    folder.feed(CAST, format!("x [mm],y [mm],z [mm],dx,dy,dz\n{CLEAN}")).fails_with("pass --table-units mm");
    assert!(folder.feed("raycast barge.ply --format json", "").warns_of("has no rows").lines().is_empty());
}

#[test]
fn a_long_table_keeps_its_order_and_its_line_numbers_on_any_threads() {
    const RAYS: usize = 40_000;
    let table: String = (0..RAYS).map(|ray| format!("1 {} 0 0 -1 0\r\n\r\n", ray + 2)).collect();
    let folder = Folder::with("rays", table + "oops\r\n" + &CLEAN.repeat(10_000));
    for threads in [1, 7] {
        let outcome = folder.keel(&format!("{CAST} rays --threads {threads}"));
        outcome.fails_with(&format!("rays: line {}:", 2 * RAYS + 1));
        assert_eq!(outcome.out.lines().count(), RAYS + 1);
        assert!(outcome.out.lines().skip(1).enumerate().all(|(ray, line)| line.starts_with(&format!("{ray},{ray},"))));
    }
}

#[test]
fn a_program_can_wait_for_each_answer_and_stop_reading() {
    let mut child = Folder::new().command("raycast barge.ply --format json").spawn().unwrap();
    let (mut rays, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for height in 3..6 {
        writeln!(rays, "1 {height} 0 0 -1 0").unwrap();
        assert!(answers.next().unwrap().unwrap().contains(&format!("\"distance\":{},", height - 2)));
    }
    drop(answers);
    while rays.write_all(CLEAN.as_bytes()).is_ok() {}
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_table_for_people_lines_up() {
    let out = Folder::new().feed("raycast barge.ply", CLEAN).out;
    let lines: Vec<_> = out.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(lines[0].find("point_x"), lines[1].find("1.5"));
    assert_eq!(lines[0].find("distance"), lines[3].find("miss"));
}
