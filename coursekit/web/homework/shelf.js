// What the page keeps in the browser. It is IndexedDB, since photos would soon fill localStorage.

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} It stays open, so that a key's write starts before any reload can. */
let database;

function opened() {
  const request = indexedDB.open("coursekit-homework", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("work");
  return done(request);
}

/** A phone may close it behind a page that was put aside, so it is opened once more before giving up. */
function shelf() {
  const begin = (/** @type {IDBDatabase} */ open) => open.transaction("work", "readwrite").objectStore("work");
  database ??= opened();
  return database.then(begin).catch(() => {
    database = opened();
    return database.then(begin);
  });
}

/** @type {(name: string[]) => Promise<any>} */
export const get = async (name) => done((await shelf()).get(name));

/** @type {(name: string[], value: unknown) => Promise<unknown>} */
export async function put(name, value) {
  const { transaction } = await shelf();
  transaction.objectStore("work").put(value, name);
  return new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }).commit());
}
