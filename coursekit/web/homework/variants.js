// Which of a drill's variants is a student's. The page and the marker must agree, so both ask here.

/**
 * The same for the ways in which one ID is typed, as `names.plain_id` is.
 * @param {string} id
 */
export const plainId = (id) =>
  id
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|\.0$|^0+(?=\d+$)/gu, "");

/**
 * Neighbours on a roster, whose IDs differ only in the last two digits, get neighbouring variants.
 * @param {string} id
 * @param {string} key Of the drill, so that two students who share one drill's numbers do not share all.
 * @param {number} count
 */
export function variantOf(id, key, count) {
  const [, head, tail] = /^(.*?)(\d{0,2})$/s.exec(plainId(id)) ?? [];
  let hash = 0;
  for (const letter of `${key}${head}${key}`) hash = Math.imul(hash ^ (hash >>> 15) ^ letter.charCodeAt(0), 0x2c1b3c6d);
  return ((hash >>> 4) + Number(tail)) % count;
}
