import { loginNeeded } from "../api/queryClient";
import { Dashboard } from "./Dashboard";
import { Login } from "./Login";
import "./shell.css";

export function App() {
  return loginNeeded.use() ? <Login /> : <Dashboard />;
}
