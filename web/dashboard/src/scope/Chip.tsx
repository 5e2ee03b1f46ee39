import { Link } from "../address/Link";

/** Something that narrows the view. Following it lifts that restriction. */
export function Chip({ text, action, href }: { text: string; action: string; href: string }) {
  return (
    <Link className="chip" href={href} aria-label={`${action} ${text}`}>
      <span className="chip-text">{text}</span>
      <span aria-hidden="true">×</span>
    </Link>
  );
}
