//! A connection while it speaks HTTP: it fetches the page, or becomes a WebSocket.

use std::convert::Infallible;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use crate::Site;
use crate::connection::KNOCKING;
use crate::site::plainly;

/// The page takes this long at 200 kbit/s.
const LONGEST_FETCH: Duration = Duration::from_secs(300);
/// Bytes of a request's head.
const LARGEST_HEAD: usize = 64 << 10;

/// Gives the stream back, if it has become a WebSocket. Nothing may follow the request for that before its answer.
pub async fn serve(stream: TcpStream, site: Arc<Site>) -> Option<TcpStream> {
    stream.set_nodelay(true).ok()?;
    let (upgrading, upgrades) = mpsc::channel();
    let service = service_fn(move |request| {
        let (response, upgrade) = answer(request, &site);
        _ = upgrade.map(|it| upgrading.send(it));
        std::future::ready(Ok::<_, Infallible>(response.map(Full::new)))
    });
    let mut server = http1::Builder::new();
    server.timer(TokioTimer::new()).header_read_timeout(KNOCKING).max_buf_size(LARGEST_HEAD);
    timeout(LONGEST_FETCH, server.serve_connection(TokioIo::new(stream), service).with_upgrades()).await.ok()?.ok()?;
    let upgrade = upgrades.try_recv().ok()?;
    let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    parts.read_buf.is_empty().then(|| parts.io.into_inner())
}

fn answer(request: Request<Incoming>, site: &Site) -> (Response<Bytes>, Option<OnUpgrade>) {
    let response = match create_response_with_body(&request, Bytes::new) {
        Ok(_) if !is_of_our_origin(&request) => plainly(StatusCode::FORBIDDEN, "Pages of other origins may not join."),
        Ok(response) => return (response, Some(hyper::upgrade::on(request))),
        Err(_) if matches!(*request.method(), Method::GET | Method::HEAD) => {
            site.answer(request.uri().path(), request.headers())
        }
        Err(_) => plainly(StatusCode::METHOD_NOT_ALLOWED, "Nothing is stored here."),
    };
    (response, None)
}

/// A browser names the page that connects. Any other program names none.
fn is_of_our_origin(request: &Request<Incoming>) -> bool {
    let [origin, host] = [header::ORIGIN, header::HOST].map(|name| request.headers().get(name));
    let named = origin.and_then(|it| it.to_str().ok()?.split_once("://")).map(|(_, host)| host);
    origin.is_none() || named.zip(host).is_some_and(|(named, host)| host == named)
}
