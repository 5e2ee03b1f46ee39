import { useMutation } from "@tanstack/react-query";
import { loginNeeded } from "../api/queryClient";
import { post } from "../api/request";
import { t } from "../language/translate";
import { ErrorNotice } from "../ui/ErrorNotice";

export function SignOut() {
  const logout = useMutation({
    mutationFn: () => post("logout"),
    onSuccess: () => loginNeeded.set(true),
  });
  return (
    <>
      {logout.error && <ErrorNotice error={logout.error} />}
      <button type="button" className="button quiet" onClick={() => logout.mutate()}>
        {t("Sign out")}
      </button>
    </>
  );
}
