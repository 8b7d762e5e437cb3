// Inlined in the page. Only the browser knows the server's root URL, which may have a proxy's prefix or a token.
const segments = location.pathname.replace(/\/+$/, "").split("/");
const depth = Number(document.documentElement.dataset.depth);
const files = `${location.origin}${segments.slice(0, segments.length - depth).join("/")}/web/`;
const link = (rel, file) => Object.assign(document.createElement("link"), { rel, href: files + file });
const styles = ["page.css", "widgets.css", "views.css"].map((file) => link("stylesheet", file));
const styled = styles.map((style) => new Promise((resolve) => (style.onload = style.onerror = resolve)));
document.head.append(...styles, link("icon", "icon.svg"));
const [{ main }] = await Promise.all([import(`${files}main.js`), ...styled]);
document.getElementById("page").hidden = false;
main();
