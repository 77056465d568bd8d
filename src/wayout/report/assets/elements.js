/** Making the page's elements. What they hold is always text, never markup. */

export const number = (value) => value.toLocaleString("en");
export const seconds = (time) => `${time.toFixed(1)}\u00a0s`;

/** `tag` may end in classes, like "p.note". */
export function make(tag, ...children) {
  const [name, ...classes] = tag.split("."), element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children);
  return element;
}
