/**
 * Makes an element. Strings become text nodes, which is all that keeps a trace's names harmless.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function canvasById(id) {
  return /** @type {HTMLCanvasElement} */ (byId(id));
}

/**
 * @param {HTMLElement} input
 * @param {(text: string) => void} listener hears the text in lower case
 */
export function onSearch(input, listener) {
  input.addEventListener('input', () => {
    listener(/** @type {HTMLInputElement} */ (input).value.toLowerCase());
  });
}

/**
 * Adds a card to `parent`.
 * @param {HTMLElement} parent
 * @param {string} title
 * @param {...(Node | string)} controls they go beside the title
 */
export function addCard(parent, title, ...controls) {
  const bar = element('div', {class: 'bar'}, element('h2', {}, title), ...controls);
  return parent.appendChild(element('section', {class: 'card'}, bar));
}

/**
 * Adds a canvas to `parent`, in a box of its own by which Chart.js sizes it.
 * @param {HTMLElement} parent
 * @param {string} label
 */
export function addCanvas(parent, label) {
  const canvas = element('canvas', {'aria-label': label});
  parent.append(element('div', {class: 'plot'}, canvas));
  return canvas;
}

/**
 * @param {string} label
 * @param {string[]} choices
 * @param {(index: number) => void} listener
 */
export function menu(label, choices, listener) {
  const select = element('select', {'aria-label': label},
    ...choices.map((choice) => element('option', {}, choice)));
  select.addEventListener('change', () => listener(select.selectedIndex));
  select.hidden = choices.length < 2;
  return select;
}

/**
 * Joins the sentences that apply.
 * @param {...(string | false)} sentences
 */
export function caveatText(...sentences) {
  return sentences.filter(Boolean).join(' ');
}

/**
 * @param {MouseEvent} event
 * @param {string} text none hides it
 */
export function showTooltip(event, text) {
  const tooltip = byId('tooltip');
  tooltip.hidden = !text;
  tooltip.textContent = text;
  tooltip.style.left = '0';
  const left = Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20);
  const top = Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight - 4);
  tooltip.style.left = `${left}px`;
  tooltip.style.top = `${top}px`;
}
