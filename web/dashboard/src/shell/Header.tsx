import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import type { Status } from "../api/types";
import { LanguageSwitch } from "../language/LanguageSwitch";
import { t } from "../language/translate";
import { useScopeLinks } from "../scope/scope";
import { ThemeToggle } from "../theme/ThemeToggle";
import { Brand } from "./Brand";
import { SignOut } from "./SignOut";

const SECTIONS = [
  { path: "/", title: t("Overview") },
  { path: "/voice", title: t("Voice") },
  { path: "/turns", title: t("Turns") },
  { path: "/budgets", title: t("Budgets") },
  { path: "/compare", title: t("Compare") },
];

export function Header({ status, connected }: { status?: Status; connected: boolean }) {
  const section = `/${useAddress().path.split("/")[1]}`;
  const { page } = useScopeLinks();
  return (
    <header className="header">
      <div className="page header-row">
        <Brand />
        <nav className="tabs" aria-label={t("Pages")}>
          {SECTIONS.map(({ path, title }) => (
            <Link
              key={path}
              className="tab"
              href={page(path)}
              aria-current={path === section ? "page" : undefined}
            >
              {title}
            </Link>
          ))}
          {status?.demo && (
            <a className="tab" href="/demo/">
              {t("Demo chat")} <span aria-hidden="true">↗</span>
            </a>
          )}
        </nav>
        <div className="row header-tools">
          {status && (
            <span className="note connection" data-connected={connected}>
              {connected ? t("Live") : t("Offline")}
            </span>
          )}
          {status?.login && <SignOut />}
          <LanguageSwitch />
          <ThemeToggle />
        </div>
      </div>
    </header>
  );
}
