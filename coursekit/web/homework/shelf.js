// What the page keeps in the browser. It is IndexedDB, since photos would soon fill localStorage.

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** It is opened each time, since a phone may close it behind a page that was put aside. */
async function shelf() {
  const request = indexedDB.open("coursekit-homework", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("work");
  const database = await done(request);
  const store = database.transaction("work", "readwrite").objectStore("work");
  database.close(); // once the transaction has ended
  return store;
}

/** @type {(name: string[]) => Promise<any>} */
export const get = async (name) => done((await shelf()).get(name));

/** @type {(name: string[], value: unknown) => Promise<unknown>} */
export async function put(name, value) {
  const { transaction } = await shelf();
  transaction.objectStore("work").put(value, name);
  return new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }).commit());
}
