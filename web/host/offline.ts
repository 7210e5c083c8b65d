/** The service worker: the network first, and the last visit's copy when there is none. */

// TypeScript cannot have the types of a window and of a service worker in one project.
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const FILES = ["./", "clport.bin", "icon.svg", "page.js", "shared.js", "style.css", "worker.js"];
const urls = FILES.map((file) => new URL(file, location.href).href);
const openCache = (): Promise<Cache> => caches.open(`clport ${urls[0]}`);

async function respond(request: Request, url: string): Promise<Response> {
  const cache = await openCache();
  try {
    const response = await fetch(request);
    if (response.ok) cache.put(url, response.clone()).catch(() => {});
    return response;
  } catch {
    return (await cache.match(url)) ?? Response.error();
  }
}

addEventListener("install", (event) => (event as WorkerEvent).waitUntil(openCache().then((cache) => cache.addAll(urls))));
addEventListener("fetch", (event) => {
  const { request } = event as WorkerEvent;
  const url = request.url.replace(/(index\.html)?([?#].*)?$/, "");
  if (urls.includes(url)) (event as WorkerEvent).respondWith(respond(request, url));
});
