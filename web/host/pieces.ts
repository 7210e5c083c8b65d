/** The parts of drafts that are too large for `localStorage`, in IndexedDB under `[draft, name]`. */

const STORE = "pieces";
let database: Promise<IDBDatabase> | undefined;
let writing = 0;

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("clport", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Transactions take effect in the order of these calls. */
async function transact<T>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => T): Promise<T> {
  const transaction = (await (database ??= open())).transaction(STORE, mode);
  const result = work(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Arrays sort after all strings. */
const allOf = (draft: string): IDBKeyRange => IDBKeyRange.bound([draft], [draft, []]);

export async function readPieces(draft: string): Promise<[string, Uint8Array][]> {
  const [keys, pieces] = await transact("readonly", (store) => [store.getAllKeys(allOf(draft)), store.getAll(allOf(draft))] as const);
  return keys.result.map((key, at) => [(key as string[])[1], pieces.result[at]]);
}

/** A piece of `null` is removed. */
export async function writePieces(draft: string, pieces: [string, Uint8Array | null][]): Promise<void> {
  writing++;
  await transact("readwrite", (store) => {
    for (const [name, bytes] of pieces) {
      if (bytes) store.put(bytes, [draft, name]);
      else store.delete([draft, name]);
    }
  }).finally(() => writing--);
}

export function deletePieces(draft: string): void {
  // Pieces with no record are never read.
  transact("readwrite", (store) => store.delete(allOf(draft))).catch(() => {});
}

addEventListener("beforeunload", (event) => {
  if (writing) event.preventDefault();
});
