import {byId, element} from 'dom.js';
import {followFragment, recalled, remember} from 'fragment.js';

/**
 * Its element has an id such as `flames-tab`, which in the fragment is `flames`. It is drawn when
 * it is first shown, since a hidden chart has no size.
 * @typedef {{title: string, id: string, draw?: (tab: HTMLElement) => void}} Tab
 */

/**
 * @param {HTMLElement} bar gets the buttons
 * @param {string} name in the fragment
 * @param {Tab[]} tabs at least one. The first is shown unless the fragment names another
 * @param {() => void} chosen hears each click, once the tab is shown
 */
export function showTabs(bar, name, tabs, chosen = () => {}) {
  const drawn = new Set();
  const nameOf = (/** @type {Tab} */ {id}) => id.split('-')[0];
  const show = (/** @type {Tab} */ tab) => {
    tabs.forEach((other, index) => {
      byId(other.id).hidden = other !== tab;
      buttons[index].setAttribute('aria-selected', String(other === tab));
    });
    if (tab.draw && !drawn.has(tab)) {
      drawn.add(tab);
      tab.draw(byId(tab.id));
    }
  };
  const buttons = tabs.map((tab) => {
    const button = element('button', {role: 'tab', 'aria-controls': tab.id}, tab.title);
    button.addEventListener('click', () => {
      remember({[name]: tab === tabs[0] ? '' : nameOf(tab)});
      show(tab);
      chosen();
    });
    return button;
  });
  bar.append(...buttons);
  followFragment(() => show(tabs.find((tab) => nameOf(tab) === recalled(name)) || tabs[0]));
}
