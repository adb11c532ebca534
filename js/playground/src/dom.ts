// Strings become text nodes here, so nothing in a shader is ever read as HTML.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Record<string, string>,
    ...children: Child[]
): HTMLElementTagNameMap[Tag] {
    const made = document.createElement(tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.append(...children);
    return made;
}

export function find<Found extends HTMLElement = HTMLElement>(id: string): Found {
    return document.getElementById(id) as Found;
}
