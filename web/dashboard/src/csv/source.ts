import { createContext } from "react";
import type { Source } from "../api/types";

/** The source of the turns beneath, on a page where the address does not decide it. */
export const SourceContext = createContext<Source | undefined>(undefined);
