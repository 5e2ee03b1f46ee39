import { useScoped } from "../api/queries";

export interface Release {
  name: string;
  app: string | null;
  first_seen: number;
}

export interface Releases {
  total: number;
  /** Oldest first. */
  releases: Release[];
}

/** The releases that are new in the range of the address. */
export const useNewReleases = () => useScoped<Releases>("releases", {}).data?.releases;
