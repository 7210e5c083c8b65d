/** The service worker. It keeps one whole release, for when there is no network or the server has moved on. */

// TypeScript cannot have the types of a window and of a service worker in one project.
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

/** `cargo xtask site` puts the names here. Each holds a hash of its file's content. */
const FILES = "FILES OF THE RELEASE".split(" ");
const HOME = new URL("./", location.href).href;
const CACHE = `clport ${HOME} ${FILES.join(" ")}`;
const urls = FILES.map((file) => HOME + file);

async function install(): Promise<void> {
  const page = await fetch(HOME, { cache: "no-cache" });
  const script = FILES.find((file) => file.startsWith("page-"));
  if (!script || !(await page.clone().text()).includes(script)) throw new Error("the page is of another release");
  const cache = await caches.open(CACHE);
  await cache.addAll(urls);
  await cache.put(HOME, page);
}

/** By now no tab runs an older release. */
async function dropOlderReleases(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name !== CACHE && name.split(" ", 2).join(" ") === `clport ${HOME}`);
  await Promise.all(older.map((name) => caches.delete(name)));
}

/** The page itself comes from the network if it can, since it says which release is current. */
async function respond(request: Request, url: string): Promise<Response> {
  const kept = await caches.match(url, { cacheName: CACHE });
  if (kept && url !== HOME) return kept;
  return fetch(request).catch(() => kept ?? Response.error());
}

addEventListener("install", (event) => (event as WorkerEvent).waitUntil(install()));
addEventListener("activate", (event) => (event as WorkerEvent).waitUntil(dropOlderReleases()));
addEventListener("fetch", (event) => {
  const { request } = event as WorkerEvent;
  const url = request.url.replace(/(index\.html)?([?#].*)?$/, "");
  if (url === HOME || urls.includes(url)) (event as WorkerEvent).respondWith(respond(request, url));
});
