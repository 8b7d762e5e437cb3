// Tries every means that a page has of contacting a port on loopback. Each attempt is left to run.
(port) => {
  const attempts = (host) => {
    const url = `http://${host}:${port}/`;
    const add = (html) => document.body.insertAdjacentHTML("beforeend", html);
    const inWorker = URL.createObjectURL(new Blob([`fetch("${url}"); new WebSocket("ws://${host}:${port}")`]));
    return [
      () => fetch(url, { mode: "no-cors" }),
      () => fetch(`https://${host}:${port}/`, { mode: "no-cors", keepalive: true }),
      () => fetch(`/redirect?${url}`, { mode: "no-cors" }),
      () => Object.assign(new XMLHttpRequest(), { onreadystatechange() { this.readyState === 1 && this.send(); } }).open("GET", url),
      () => navigator.sendBeacon(url, "x"),
      () => new EventSource(url),
      () => new WebSocket(`ws://${host}:${port}`),
      () => new WebSocket(`wss://${host}:${port}`),
      () => new WebTransport(`https://${host}:${port}`).ready,
      () => new Worker(inWorker),
      () => new SharedWorker(inWorker),
      () => import(url),
      () => add(`<img src="${url}"><iframe src="${url}"></iframe><object data="${url}"></object><video src="${url}"></video>`),
      () => ["preconnect", "prefetch", "stylesheet"].forEach((rel) => add(`<link rel="${rel}" href="${url}">`)),
      () => document.head.append(Object.assign(document.createElement("script"), {
        type: "speculationrules",
        text: JSON.stringify({ prefetch: [{ urls: [url] }], prerender: [{ urls: [url] }] }),
      })),
      async () => {
        const servers = [`stun:${host}:${port}`, `turn:${host}:${port}`, `turn:${host}:${port}?transport=tcp`];
        const here = new RTCPeerConnection({ iceServers: [{ urls: servers, username: "u", credential: "p" }] });
        const there = new RTCPeerConnection();
        (window.kept ??= []).push(here, there);
        here.createDataChannel("x");
        await here.setLocalDescription();
        await there.setRemoteDescription(here.localDescription);
        await there.setLocalDescription();
        await here.setRemoteDescription(there.localDescription);
        for (const [transport, more] of [["udp", ""], ["tcp", " tcptype passive"]])
          await here.addIceCandidate({ sdpMid: "0", candidate: `candidate:1 1 ${transport} 9 ${host} ${port} typ host${more}` });
      },
      () => (add(`<form action="${url}" method="post"></form>`), document.body.lastChild.submit()),
      () => (add(`<a href="${url}" ping="${url}" target="other"></a>`), document.body.lastChild.click()),
      () => window.open(url),
      () => location.assign(url),
    ];
  };
  // Navigations come last and apart, since starting one cancels the page's other requests.
  const all = ["127.0.0.1", "localhost"].map(attempts);
  const run = (list) => list.forEach((attempt) => Promise.resolve().then(attempt).catch(() => {}));
  all.forEach((list) => run(list.slice(0, -4)));
  window.navigations = all.flatMap((list) => list.slice(-4));
}
