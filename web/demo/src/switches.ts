import { byId } from "./page";

/**
 * Ties a group of checkboxes to the address, as in `?faults=queueing,bursty`, so that a link or the
 * probe can set them. Returns a reader of the names that are on.
 */
export function bindSwitches(id: string): () => string[] {
  const group = byId(id);
  const boxes = [...group.querySelectorAll<HTMLInputElement>("[type=checkbox]")];
  const asked = new URLSearchParams(location.search).get(id)?.split(",") ?? [];
  for (const box of boxes) box.checked = asked.includes(box.name) || asked.includes("all");

  const chosen = () => boxes.filter(({ checked }) => checked).map(({ name }) => name);
  group.addEventListener("change", () => {
    const address = new URL(location.href);
    if (chosen().length) address.searchParams.set(id, chosen().join());
    else address.searchParams.delete(id);
    history.replaceState(null, "", address);
  });
  return chosen;
}
