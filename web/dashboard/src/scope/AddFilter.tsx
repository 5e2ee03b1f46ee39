import { useRef, useState } from "react";
import { t } from "../language/translate";
import { FilterForm } from "./FilterForm";

export function AddFilter() {
  const [open, setOpen] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);

  function close() {
    setOpen(false);
    toggle.current?.focus();
  }

  return (
    <>
      <button
        ref={toggle}
        type="button"
        className="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <span aria-hidden="true">{open ? "−" : "+"}</span> {t("Add filter")}
      </button>
      {open && <FilterForm onDone={close} />}
    </>
  );
}
