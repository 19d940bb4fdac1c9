/**
 * Keys that would type into a field, or that the browser may want, are left alone.
 * @param {HTMLElement} target
 * @param {Record<string, (event: KeyboardEvent) => void>} actions by the key's name
 * @param {() => boolean} applies
 * @param {boolean} comesFirst before the target's other listeners
 */
export function onKeys(target, actions, applies = () => true, comesFirst = false) {
  const byKey = new Map(Object.entries(actions));
  target.addEventListener('keydown', (event) => {
    const action = byKey.get(event.key);
    const source = /** @type {Element} */ (event.target);
    const isElsewhere = source !== target && source.closest('input, select, dialog') !== null;
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (action && !isElsewhere && !isTaken && applies()) {
      event.preventDefault();
      action(event);
    }
  }, comesFirst);
}
