"use client";

import { useId, type MouseEvent } from "react";
import type { MenuItem } from "@/lib/shop";
import { Link } from "./market-context";

/** A row of links. An item with others below it opens a panel, which Escape or a click elsewhere closes. */
export function MainMenu({ items, label }: { items: MenuItem[]; label: string }) {
  const id = useId();

  function closeAfterLink(event: MouseEvent<HTMLElement>) {
    if (event.target instanceof HTMLAnchorElement) event.currentTarget.hidePopover();
  }

  return (
    <nav aria-label={label}>
      {items.map((item, index) =>
        item.items.length === 0 ? (
          <Entry key={index} item={item} />
        ) : (
          <div key={index}>
            <button type="button" className="opener" popoverTarget={id + index}>{item.title}</button>
            <div id={id + index} popover="auto" className="panel" onClick={closeAfterLink}>
              <MenuList items={[{ ...item, items: [] }, ...item.items]} />
            </div>
          </div>
        ),
      )}
    </nav>
  );
}

export function MenuList({ items }: { items: MenuItem[] }) {
  return (
    <ul className="menu-list">
      {items.map((item, index) => (
        <li key={index}>
          <Entry item={item} />
          {item.items.length > 0 && <MenuList items={item.items} />}
        </li>
      ))}
    </ul>
  );
}

function Entry({ item }: { item: MenuItem }) {
  return item.href ? <Link href={item.href}>{item.title}</Link> : <span>{item.title}</span>;
}
