//! A chart as people save it and pack it, and the limits of an archive.

use std::io::Read;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{MODULE, VALUES, configure, local};
use crate::support::assert_same_tree;

fn archive<'a>(files: impl IntoIterator<Item = (String, u64, Box<dyn Read + 'a>)>) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, size, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(size);
        archive.append_data(&mut header, format!("chart/{path}"), content).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

fn file<'a>(path: &str, bytes: &'a [u8]) -> (String, u64, Box<dyn Read + 'a>) {
    (path.into(), bytes.len() as u64, Box::new(bytes))
}

#[test]
fn marks_line_ends_and_utf_16_change_nothing() {
    let space = local();
    let (clean, files) = (space.clean_build(), space.tree("chart"));
    let utf_16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    for save in [&utf_16 as &dyn Fn(&str) -> Vec<u8>, &windows] {
        for (path, bytes) in files.iter().filter(|(path, _)| !path.ends_with('/')) {
            space.write(&format!("chart/{path}"), save(str::from_utf8(bytes).unwrap()));
        }
        assert_same_tree(&space.clean_build(), &clean);
    }
    space.write(VALUES, b"a: 1\nb: caf\xe9\n");
    space.try_build(&[]).exits(2).says("chart/values.yaml:2").says("not UTF-8");
}

#[test]
fn an_archive_with_a_packed_subchart_gives_what_its_folder_does() {
    let space = local();
    let (clean, files) = (space.clean_build(), space.tree("chart"));
    let files = || files.iter().filter(|(path, _)| !path.ends_with('/'));
    let cache = archive(files().filter_map(|(path, bytes)| Some(file(path.strip_prefix("charts/cache/")?, bytes))));
    let own = files().filter(|(path, _)| !path.starts_with("charts/")).map(|(path, bytes)| file(path, bytes));
    space.write("shop.tgz", archive(own.chain([file("charts/cache-0.1.0.tgz", &cache)])));
    configure(&space, "charts = ['helm:./shop.tgz']");
    assert_same_tree(&space.clean_build(), &clean);
}

#[test]
fn an_archive_past_a_limit_or_cut_short_is_refused() {
    let space = local();
    configure(&space, "charts = ['helm:./shop.tgz']");
    let metadata = || file("Chart.yaml", b"name: a");
    let large = archive([metadata(), ("a".into(), 101 << 20, Box::new(std::io::repeat(0).take(101 << 20)))]);
    let many = archive((0..20_001).map(|index| file(&index.to_string(), b"")));
    let deep = (0..12).fold(archive([metadata()]), |inner, _| archive([metadata(), file("charts/a.tgz", &inner)]));
    let cut = deep[..deep.len() / 2].to_vec();
    let cases = [(large, "limit of 100 MiB"), (many, "20000 files"), (deep, "10 levels"), (cut, "cannot unpack")];
    for (bytes, cause) in cases {
        space.write("shop.tgz", bytes);
        space.try_build(&[]).exits(2).says("shop.tgz").says(cause);
    }
    assert!(!space.exists(MODULE));
}
