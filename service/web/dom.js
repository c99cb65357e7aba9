// Describe a page with h(), and render() changes only what differs, so focus and typed text survive an
// update. Strings become text nodes: nothing here parses HTML.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked"]);
const drawn = new WeakMap();

/** h("button.primary", {onclick}, "Deal"). The properties may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const first = children[0];
  const props = first?.constructor === Object && !first.tag ? children.shift() : {};
  const names = [...classes, ...[props.class].flat()].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children };
}

export function render(parent, children) {
  const old = drawn.get(parent)?.nodes ?? new Map();
  const nodes = new Map();
  for (const [key, child] of keyed(children, "")) {
    const node = old.get(key) ?? create(parent, child);
    update(node, child);
    nodes.set(key, node);
  }
  for (const [key, node] of old) if (!nodes.has(key)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes.values()) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  drawn.set(parent, { ...drawn.get(parent), nodes });
}

// A child with no key is known by its place, which an absent sibling does not shift.
function* keyed(child, place) {
  if (Array.isArray(child)) {
    for (const [index, each] of child.entries()) yield* keyed(each, `${place}.${index}`);
  } else if (child?.tag) {
    yield [`${child.tag} ${child.props.key ?? place}`, child];
  } else if (child || child === 0) {
    yield [place, String(child)];
  }
}

function create(parent, child) {
  if (!child.tag) return document.createTextNode("");
  const inSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return inSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== child) node.data = child;
    return;
  }
  render(node, child.children);
  const state = drawn.get(node);
  for (const name of Object.keys({ ...state.props, ...child.props })) {
    const value = child.props[name];
    if (LIVE_PROPERTIES.has(name)) {
      if (String(node[name]) !== String(value)) node[name] = value;
    } else if (name !== "key" && value !== state.props?.[name]) {
      set(node, name, value);
    }
  }
  state.props = child.props;
}

function set(node, name, value) {
  if (name.startsWith("on")) node[name] = value ?? null;
  else if (name.startsWith("--")) node.style.setProperty(name, value ?? "");
  else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}
