package http

import "net/http"

// Handler serves the routes of `listen`.
func (s *Server) Handler() http.Handler { return s.public }

// AdminHandler serves the routes of `admin_listen`.
func (s *Server) AdminHandler() http.Handler { return s.admin }
