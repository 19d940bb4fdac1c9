// What the user has found is kept in the URL's fragment, as in `#tab=flames&zoom=10,20`, so that
// a reload, Back and a link all bring it up again. Anyone can write a link: check what is read.

// A gesture is over, and becomes one step of the history, after this many milliseconds of quiet.
const PAUSE = 300;

let values = new URLSearchParams(location.hash.slice(1));
/** @type {(() => void)[]} */
const followers = [];
let timer = 0;
let isStepDue = false;
let isRestoring = false;

/**
 * Empty if there is none.
 * @param {string} name
 */
export function recalled(name) {
  return values.get(name) || '';
}

/**
 * A list such as `10,20`, or an empty one unless it is `count` numbers.
 * @param {string} name
 * @param {number} count
 */
export function recalledNumbers(name, count) {
  const numbers = recalled(name).split(',').map((text) => text ? Number(text) : NaN);
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : [];
}

function write() {
  isStepDue = false;
  const fragment = String(values).replace(/%2C/g, ',');
  if (fragment !== location.hash.slice(1)) {
    history.pushState(null, '', `#${fragment}`);
  }
}

/**
 * All that one click or key changes makes one step of the history.
 * @param {Record<string, string>} changes an empty value takes the name out
 * @param {boolean} [isGesture] whether more is likely to follow, as in typing or dragging
 */
export function remember(changes, isGesture = false) {
  const changed = Object.entries(changes).filter(([name, value]) => value !== recalled(name));
  if (isRestoring || changed.length === 0) {
    return;
  }
  changed.forEach(([name, value]) => value ? values.set(name, value) : values.delete(name));
  isStepDue = isStepDue || !isGesture;
  clearTimeout(timer);
  timer = setTimeout(write, isStepDue ? 0 : PAUSE);
}

/** @param {() => void} restore */
function withoutRemembering(restore) {
  const wasRestoring = isRestoring;
  isRestoring = true;
  try {
    restore();
  } finally {
    isRestoring = wasRestoring;
  }
}

/**
 * @param {() => void} restore shows what is recalled. It is called now, and whenever the browser
 *   goes to another fragment. Meanwhile remember() does nothing.
 */
export function followFragment(restore) {
  followers.push(restore);
  withoutRemembering(restore);
}

addEventListener('hashchange', () => {
  clearTimeout(timer);
  isStepDue = false;
  values = new URLSearchParams(location.hash.slice(1));
  [...followers].forEach(withoutRemembering);
});
