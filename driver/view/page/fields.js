// A slice's fields, which come as text, and the one that tells it from others of its kind.

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('trace.js').Kind} Kind */
/** @typedef {[name: string, value: string]} Field */

// The most telling first.
const TELLING_NAMES = [
  /^args->detail$/,
  /[>._](statement|query(\.text)?|sql)$/,
  /[>._](path|pathname|file|file_?name|url(\.full)?|uri|target|route)$/i,
  /^args->message$/,
];
const ID_NAME = /(^args\[0\]->|[>._]id$|Id$)/;
const SAMPLE_SIZE = 40;

/**
 * See append_field() in trace_digest.cpp.
 * @param {string} text
 * @returns {Field[][]} for each end of the slice
 */
export function parseFields(text) {
  /** @type {Field[][]} */
  const ends = [[]];
  for (const line of text.split('\n').slice(0, -1)) {
    const fields = ends[ends.length - 1];
    const [name, value = ''] = line.split('\t');
    if (line === '') {
      ends.push([]);
    } else if (name === '' && fields.length > 0) {
      fields[fields.length - 1][1] += `\n${value}`;
    } else {
      fields.push([name, value]);
    }
  }
  return ends;
}

/**
 * The fields at its start that hold plain text, without the quotes.
 * @param {Slice} slice
 */
function textsOf({fields}) {
  return new Map(parseFields(fields)[0]
    .filter(([, value]) => value.startsWith('"') && value !== '""' &&
      !/\\x/.test(value.replace(/\\\\/g, '')))
    .map(([name, value]) => [name, value.replace(/^"|"$|\\(["\\])/g, '$1')]));
}

/**
 * One with a well-known name, or else the text that varies most. Empty if there is none.
 * @param {Kind} kind
 */
function chooseField({slices}) {
  /** @type {Map<string, Set<string>>} */
  const values = new Map();
  const stride = Math.ceil(slices.length / SAMPLE_SIZE);
  for (let index = 0; index < slices.length; index += stride) {
    textsOf(slices[index]).forEach((value, name) =>
      values.set(name, (values.get(name) || new Set()).add(value)));
  }
  const rank = (/** @type {string} */ name, /** @type {number} */ variety) => {
    const known = TELLING_NAMES.findIndex((pattern) => pattern.test(name));
    if (known >= 0) {
      return variety + (TELLING_NAMES.length - known) * (variety > 1 ? SAMPLE_SIZE : 1);
    }
    return name.startsWith('*') || (variety > 1 && !ID_NAME.test(name)) ? variety : 0;
  };
  const [best] = [...values].map(([name, {size}]) => ({name, rank: rank(name, size)}))
    .sort((a, b) => b.rank - a.rank);
  return best && best.rank > 0 ? best.name : '';
}

/** @type {WeakMap<Kind, string>} */
const tellingFields = new WeakMap();
/** @type {WeakMap<Slice, string>} */
const details = new WeakMap();

/**
 * The header, the template, the path or the like. Empty if it has none.
 * @param {Slice} slice
 */
export function detailOf(slice) {
  const {kind} = slice;
  if (!tellingFields.has(kind)) {
    tellingFields.set(kind, chooseField(kind));
  }
  const name = tellingFields.get(kind);
  if (name && !details.has(slice)) {
    const detail = textsOf(slice).get(name) || '';
    details.set(slice, kind.name.includes(detail) ? '' : detail);
  }
  return details.get(slice) || '';
}

/**
 * Its name and its detail. Where they do not fit, a path loses its folders.
 * @param {Slice} slice
 * @param {number} letters
 */
export function labelOf(slice, letters = Infinity) {
  const {name} = slice.kind;
  const detail = letters > name.length + 3 ? detailOf(slice) : '';
  const fits = name.length + 1 + detail.length <= letters;
  const isPath = /^([A-Z]:\\|\.*\/|\S+$)/.test(detail);
  return `${name} ${fits || !isPath ? detail : detail.replace(/^.*[/\\](?=.)/, '')}`.trimEnd();
}
