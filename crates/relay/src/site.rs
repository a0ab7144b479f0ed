//! A page's files. They are read once, so no request ever names a path on the disk.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap};
use hyper::{Response, StatusCode};

/// By extension. A file of any other kind is not served.
const KINDS: [(&str, &str); 5] = [
    ("html", "text/html; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("wasm", "application/wasm"),
    ("ttc", "font/collection"),
    ("txt", "text/plain; charset=utf-8"),
];

/// What a [`Relay`](crate::Relay) serves to browsers.
#[derive(Default)]
pub struct Site(HashMap<String, File>);

struct File {
    kind: &'static str,
    plain: Bytes,
    gzipped: Bytes,
    tag: String,
}

impl Site {
    /// The page's files that are in a folder itself. It must have an `index.html`.
    pub fn read(folder: &Path) -> io::Result<Site> {
        let mut site = Site::default();
        for entry in std::fs::read_dir(folder)? {
            let path = entry?.path();
            let kind = KINDS.iter().find(|(extension, _)| path.extension().is_some_and(|its| its == *extension));
            if let Some(((_, kind), name)) = kind.zip(path.file_name().and_then(|name| name.to_str())) {
                site.0.insert(name.to_owned(), File::new(kind, std::fs::read(&path)?)?);
            }
        }
        let is_a_page = site.0.contains_key("index.html");
        is_a_page.then_some(site).ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "it has no index.html"))
    }

    pub(crate) fn answer(&self, path: &str, asked: &HeaderMap) -> Response<Bytes> {
        let name = Some(path.trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
        let Some(file) = self.0.get(name) else {
            let no_page = "This server has rooms, and no page. Join with: marionette join \"LINK\"";
            return plainly(StatusCode::NOT_FOUND, if self.0.is_empty() { no_page } else { "There is no such file." });
        };
        let has =
            |name, word: &str| asked.get(name).and_then(|it| it.to_str().ok()).is_some_and(|it| it.contains(word));
        let answer = Response::builder()
            .header(header::CONTENT_TYPE, file.kind)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::CACHE_CONTROL, "no-cache")
            .header(header::VARY, "accept-encoding")
            .header(header::ETAG, &file.tag);
        let answer = match () {
            () if has(header::IF_NONE_MATCH, &file.tag) => answer.status(StatusCode::NOT_MODIFIED).body(Bytes::new()),
            () if has(header::ACCEPT_ENCODING, "gzip") => {
                answer.header(header::CONTENT_ENCODING, "gzip").body(file.gzipped.clone())
            }
            () => answer.body(file.plain.clone()),
        };
        answer.expect("the headers are our own")
    }
}

impl File {
    fn new(kind: &'static str, plain: Vec<u8>) -> io::Result<File> {
        let (mut gzip, mut sum) = (GzEncoder::new(Vec::new(), Compression::default()), Crc::new());
        gzip.write_all(&plain)?;
        sum.update(&plain);
        let tag = format!("W/\"{:x}-{:x}\"", sum.sum(), plain.len());
        Ok(File { kind, plain: plain.into(), gzipped: gzip.finish()?.into(), tag })
    }
}

pub fn plainly(status: StatusCode, text: &'static str) -> Response<Bytes> {
    let answer = Response::builder().status(status).header(header::CONTENT_TYPE, "text/plain");
    answer.body(text.into()).expect("the headers are our own")
}
